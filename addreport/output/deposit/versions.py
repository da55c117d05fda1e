"""The exact versions of addreport and of all that it needs, as pip reads them."""

import platform
from collections.abc import Collection, Iterable, Iterator
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from ... import __version__
from ...read.file_types import identify


def system() -> str:
    return f"Python {platform.python_version()}, {platform.system()} {platform.machine()}"


def requirements(data: Iterable[Path]) -> str:
    """addreport's own line is a remark, or pip would fetch whatever has that name in its index."""
    extras = ["r"] if "r" in map(identify, data) else []
    found = dict(_needed_by("addreport", extras, set()))
    lines = [f"# addreport=={__version__}", f"# {system()}", *(f"{n}=={found[n]}" for n in sorted(found))]
    return "".join(f"{line}\n" for line in lines)


def _needed_by(name: str, extras: Collection[str], seen: set[str]) -> Iterator[tuple[str, str]]:
    for needed in map(Requirement, metadata.requires(name) or ()):
        applies = not needed.marker or any(needed.marker.evaluate({"extra": each}) for each in ("", *extras))
        own = canonicalize_name(needed.name)
        if applies and own not in seen and any(metadata.distributions(name=own)):
            seen.add(own)
            yield own, metadata.version(own)
            yield from _needed_by(own, needed.extras, seen)
