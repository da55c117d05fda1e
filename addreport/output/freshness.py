"""What an analysis was last built from, so that one that is up to date loads no numerical library."""

import hashlib
import os
import time
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec
from msgspec import Struct
from xxhash import xxh3_128

from .. import __version__
from ..options.settings import Settings
from ..render.latex.joint import Contribution

RECORD = ".addreport-build.json"
UNSETTLED = "unsettled"


class BuildRecord(Struct, frozen=True):
    """It goes by contents and not by dates, which a checkout or a copy changes."""

    settings: str
    # The data and the templates, with their fingerprints.
    sources: dict[str, str]
    written: list[str]
    contribution: Contribution
    # In the main analysis's record, the names of those that its preamble and its methods take in.
    further: list[str] = []


def digest(content: bytes) -> str:
    return xxh3_128(content).hexdigest()


def settings_digest(settings: Settings) -> str:
    return digest(msgspec.json.encode([__version__, settings], order="deterministic"))


def fingerprint(path: Path) -> str:
    """Of a file's content, or of the names in a folder. Empty if there is neither."""
    if path.is_dir():
        return digest(os.fsencode("/".join(sorted(file.name for file in path.iterdir()))))
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxh3_128).hexdigest()


def fingerprints(paths: Iterable[Path], started: float, folder: Path = Path()) -> dict[str, str]:
    """A file that was saved during the run may not be what the run read, so it gets one that fits nothing."""
    now = time.time()

    def settled(path: Path) -> str:
        return UNSETTLED if path.is_file() and started < path.stat().st_mtime <= now else fingerprint(path)

    return {path.as_posix(): settled(folder / path) for path in paths}


def are_unchanged(recorded: Mapping[str, str], folder: Path = Path()) -> bool:
    return all(fingerprint(folder / name) == known for name, known in recorded.items())


def current_record(settings: Settings) -> BuildRecord | None:
    """None if the analysis has to be built again."""
    record = _record(settings)
    if record is None or record.settings != settings_digest(settings):
        return None
    is_whole = all((settings.out / name).exists() for name in record.written)
    return record if is_whole and are_unchanged(record.sources) else None


def further_analyses(main: Settings) -> list[str]:
    """As of the last build."""
    record = _record(main)
    return [name for name in record.further if Path(name).name == name != ".."] if record else []


def sources_of(settings: Settings) -> list[str]:
    """As of the last build."""
    record = _record(settings)
    return list(record.sources) if record else []


def _record(settings: Settings) -> BuildRecord | None:
    try:
        return msgspec.json.decode((settings.out / RECORD).read_bytes(), type=BuildRecord)
    except (OSError, msgspec.DecodeError):
        return None
