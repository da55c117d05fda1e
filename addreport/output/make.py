"""The dependency file, which tells make what the output was built from."""

import os
import re
from collections.abc import Sequence
from pathlib import PurePath

DEPENDENCY_FILE = "report.d"
# What a Makefile's rule may name as its target.
MAKE_TARGETS = (
    "results.json", "report.tex", "report.pdf", "report.docx", "report.html", "report.md", "manuscript.docx",
    "preamble.tex", "values.tex",
)  # fmt: skip


def dependency_file(targets: Sequence[PurePath], sources: Sequence[PurePath]) -> bytes:
    # Make has no way to spell these, so such a name cannot be a dependency.
    targets, sources = ([path for path in paths if _can_spell(path)] for paths in (targets, sources))
    lines = [
        "# Written by addreport.",
        "addreport_equals := =",
        "addreport_semicolon := ;",
        " ".join(_escape(path, target=True) for path in targets) + ": \\",
        " \\\n".join(f"  {_escape(path, target=False)}" for path in sources),
        # A source that has been deleted makes the output stale, and is no error.
        *(f"{_escape(path, target=True)}:" for path in sources),
    ]
    return os.fsencode("\n".join(lines) + "\n")


def lists_source(dependencies: bytes, name: str) -> bool:
    """Whether a dependency file has a source of this name, in any folder."""
    spelt = os.fsencode(_escape(PurePath(name), target=True))
    return any(
        line == spelt + b":" or line.endswith(b"/" + spelt + b":") for line in dependencies.splitlines()
    )


def _can_spell(path: PurePath) -> bool:
    return not re.search(r"[\n\r\t]|\\$|\(.*\)$", path.as_posix())


def _escape(path: PurePath, *, target: bool) -> str:
    # Make on Windows knows a drive only by its bare colon.
    drive = path.drive if path.drive.endswith(":") else ""
    name = re.sub(r"^~", "./~", path.as_posix().removeprefix(drive))
    if re.search(r"[*?\[]", name):
        # Such a name also passes through wildcard expansion, which takes one level of backslashes.
        name = re.sub(r"[*?\[\]\\]", r"\\\g<0>", name)
    special = r"[ #:;%]" if target else r"[ #:;|]"
    name = re.sub(rf"(\\*)({special})", r"\1\1\\\2", name).replace("$", "$$")
    return drive + name.replace("=", "$(addreport_equals)").replace(";", "$(addreport_semicolon)")
