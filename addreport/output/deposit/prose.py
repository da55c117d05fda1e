"""The archive's README, and the availability statement for the paper."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from ... import __version__
from ...options.commands import ArchiveOptions
from ...render.latex.escape import Latex
from ...render.latex.templates import Templates
from ...render.markdown_text import escaped
from ...report.language import Language
from .rebuilding import COMMAND
from .versions import system

_RESOLVER = "https://doi.org/"
# Of the checksum in the statement's first line, which shows whether its author has changed it.
_SEAL_LENGTH = 16


def readme(say: Language, title: str, names: Iterable[str], options: ArchiveOptions) -> str:
    kind = "used" if options.used_only else "raw"
    parts = ["settings", f"data_{kind}", "results", "prepared", "dictionary", "requirements"]

    def words(key: str) -> str:
        return say.plain(f"archive.{key}", version=__version__, system=system())

    def code(lines: Iterable[str]) -> str:
        return "\n".join(f"    {' '.join(line.splitlines())}" for line in lines)

    blocks = [
        f"# {escaped(title) or words('title')}",
        f"## {words('contents')}",
        code(names),
        "\n".join(f"- {words(part)}" for part in parts),
        f"## {words('rebuilding')}",
        words("install"),
        code(["pip install -r requirements.txt", " ".join(COMMAND)]),
        f"{words('outcome')} {words(f'checked_{kind}')}",
    ]
    return "\n\n".join(blocks) + "\n"


def statement(say: Language, options: ArchiveOptions) -> str:
    doi = options.doi.removeprefix(_RESOLVER) if options.doi else "[DOI]"
    key = "archive.statement_used" if options.used_only else "archive.statement_raw"
    return say.plain(key, address=_RESOLVER + doi, version=__version__)


def statement_in_latex(text: str) -> bytes:
    return _sealed(Templates(None).escape(text))


def may_replace(file: Path) -> bool:
    """Whether there is no such file, or it is a statement that nobody has changed."""
    if not file.is_file() or file.is_symlink():
        return not os.path.lexists(file)
    content = file.read_bytes().replace(b"\r\n", b"\n")
    return content == _sealed(content.partition(b"\n")[2].decode(errors="replace").removesuffix("\n"))


def _sealed(latex: str) -> bytes:
    seal = hashlib.sha256(latex.encode()).hexdigest()[:_SEAL_LENGTH]
    return Templates(None).render("deposit/availability.tex", seal=seal, statement=Latex(latex)).encode()
