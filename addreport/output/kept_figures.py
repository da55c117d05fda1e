"""Pictures of a paper's figures, kept from one pass of TeX to the next for as long as they hold.

The TeX side is templates/paper/kept-figures.tex. Neither the paper nor the fragments know of it, so any other
way of compiling them draws every figure from its source.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from .. import templates
from .engine import is_installed
from .freshness import UNSETTLED, are_unchanged, digest, fingerprints
from .typesetting import Compiled, recorded

HOOKS, _LIST, _MARK, _NO_DRAWING = (
    "addreport-kept.tex", "addreport-kept.txt", "addreport-mark.txt", "addreport-no-drawing.txt",
)  # fmt: skip
FILES_FOR_TEX = (HOOKS, _LIST, _MARK, _NO_DRAWING)
_SOURCES = (".tex", ".tikz", ".sty", ".cls")
_COMMENT = re.compile(r"(?<!\\)((?:\\\\)*)%.*")
# No figure that is kept quotes these, so a new number in one analysis does not redraw those of another.
_NUMBERS = re.compile(r"(?m)^\\(addreportvalue|addreportanalysis|newlabel)\{.*\n")
_ONE_FIGURE = re.compile(
    r"(?s)\s*\\begin\{addreportfigure\}((?!addreportfigure).)*\\end\{addreportfigure\}\s*"
)
# What such a figure shows does not follow from its source and the preamble alone.
_CHANGEABLE = re.compile(
    r"\\([a-zA-Z]*([Rr]ef|[Cc]ite|[Gg]ls)|label|(add|addraw)?value|the(?!ta)|today|arabic|footnote|url|verb"
    r"|global|[gx]def|only|onslide|pause|uncover|visible|alt\b)|remember picture|overlay|visible on"
)
_DEFINITION = re.compile(
    r"\\(?:[a-zA-Z]*[cC]ommand\*?|[egx]?def|let|newlength|definecolor|colorlet)(?![a-zA-Z])\s*\{?\s*(\\?[a-zA-Z]+)"
)
_DRAWS = re.compile(r"(?i)pgf|tikz")
_COMPATIBILITY = re.compile(r"\\pgfplotsset\{compat *= *[\w.]+\}")


class Figure(Struct, frozen=True):
    source: str
    # Of its source and of the files that it read.
    files: dict[str, str]
    preamble: str
    # Its width, height and depth, as TeX wrote them.
    size: str
    # The file, by its path from the paper's folder. Empty if the figure is to be drawn every time.
    picture: str


class Kept(Struct, frozen=True):
    # Those of the last pass, by their file and the widths, type and colour in force where they stood.
    figures: dict[str, Figure] = {}
    # The author's files that it read before \begin{document}, and all of them.
    in_preamble: list[str] = []
    read: list[str] = []
    # A preamble under which the paper did not compile without pgfplots, though it drew no figure.
    needs_pgfplots: str = ""


class Sources:
    """The paper as it is now, as far as the last pass tells which files it has."""

    def __init__(self, paper: Path, engine: str, kept: Kept) -> None:
        self.paper, self.kept, self._engine = paper, kept, engine
        self._texts = {name: self._text(name) for name in kept.read if name.endswith(_SOURCES)}
        self._written_by_author = [
            text for name, text in self._texts.items() if not text.lstrip().startswith(r"\begin{addreport")
            and r"\addreportanalysis" not in text
        ]  # fmt: skip

    def _text(self, name: str) -> str:
        file = self.paper.parent / name
        return _COMMENT.sub(r"\1", file.read_text("utf-8", "replace")) if file.is_file() else ""

    @cached_property
    def preamble(self) -> str:
        """A digest of all that comes before the first page."""
        own = self._text(self.paper.name).partition(r"\begin{document}")[0]
        others = (
            self._texts.get(name) or self._text(name)
            for name in self.kept.in_preamble
            if name != self.paper.name
        )
        return digest("\0".join([self._engine, own, *(_NUMBERS.sub("", text) for text in others)]).encode())

    @cached_property
    def _defined(self) -> set[str]:
        """The author's macros and colours, whose meaning may change from page to page."""
        texts = (text for name, text in self._texts.items() if name.endswith(".tex"))
        own = (text for text in texts if text in self._written_by_author)
        return {name for text in own for name in _DEFINITION.findall(text)}

    def may_keep(self, identity: str, source: str) -> bool:
        text = self._texts.get(source, "")
        if identity.endswith("|restyled") or not _ONE_FIGURE.fullmatch(text) or not _DRAWS.search(text):
            return False
        return not _CHANGEABLE.search(text) and not self._defined & set(re.findall(r"\\?[a-zA-Z]+", text))

    @cached_property
    def current(self) -> dict[str, Figure]:
        """Those whose picture still holds, and those that are still to be drawn every time."""
        folder = self.paper.parent

        def holds(identity: str, figure: Figure) -> bool:
            if not self.may_keep(identity, figure.source):
                return not figure.picture
            is_alike = figure.preamble == self.preamble and are_unchanged(figure.files, folder)
            return is_alike and (folder / figure.picture).is_file()

        return {identity: figure for identity, figure in self.kept.figures.items() if holds(identity, figure)}

    @property
    def may_draw(self) -> bool:
        """Whether to load pgfplots. A wrong no is found out, since TeX then fails."""
        pictured = {identity for identity, figure in self.current.items() if figure.picture}
        drawn = (figure for identity, figure in self.kept.figures.items() if identity not in pictured)
        texts = [*self._written_by_author, *(self._texts.get(figure.source, "") for figure in drawn)]
        if not self.kept.read or self.kept.needs_pgfplots == self.preamble:
            return True
        return any(_DRAWS.search(_COMPATIBILITY.sub("", text)) for text in texts)

    def instruct(self, scratch: Path, *, drawing: bool) -> None:
        """Writes what TeX is to read before the paper."""
        entries = (
            f"{identity}\n{figure.picture and f'{figure.picture}|{figure.size}'}\n"
            for identity, figure in self.current.items()
        )
        (scratch / _LIST).write_bytes("".join(entries).encode())
        (scratch / HOOKS).write_bytes((Path(templates.__path__[0]) / "paper/kept-figures.tex").read_bytes())
        (scratch / _MARK).write_bytes(b"\n")
        (scratch / _NO_DRAWING).unlink(missing_ok=True)
        if not drawing:
            (scratch / _NO_DRAWING).write_bytes(b"\n")

    def after(self, compiled: Compiled, store: Path, started: float, *, was_refused: bool) -> "Sources":
        """Takes the pages of the figures that this pass drew off its PDF, and keeps them in the store.

        was_refused: the pass had failed without pgfplots.
        """
        stretches = list(_between_marks(compiled))
        read = [path.as_posix() for path in compiled.files_read if not is_installed(path)]
        listed = Kept({}, stretches[0], read, self.kept.needs_pgfplots)
        now = Sources(self.paper, self._engine, listed)
        met = re.findall(r"(?m)^addreport figure: (.*)$", compiled.log)
        figures = {identity: self.current[identity] for identity in met if identity in self.current}
        # A preamble that was saved during the pass may not be the one that TeX read.
        is_settled = (
            UNSETTLED not in fingerprints(map(Path, stretches[0]), started, self.paper.parent).values()
        )
        for (size, identity), page, files in _drawn(compiled, stretches):
            source = Path(identity.partition("|")[0].removeprefix("/")).as_posix()
            picture = store / f"{digest(page)}.pdf"
            if is_kept := now.may_keep(identity, source):
                (self.paper.parent / picture).write_bytes(page)
            figures[identity] = Figure(
                source,
                fingerprints(map(Path, [source, *files]), started, self.paper.parent),
                now.preamble if is_settled else UNSETTLED,
                size,
                picture.as_posix() if is_kept else "",
            )
        if was_refused and figures.keys() <= self.current.keys():
            listed = replace(listed, needs_pgfplots=now.preamble)
        return Sources(self.paper, self._engine, replace(listed, figures=figures))

    def showed_stale(self, later: "Sources") -> bool:
        """Whether a picture was shown that does not hold, in the light of the files that the pass read."""
        shown = {identity for identity, figure in self.current.items() if figure.picture}
        return bool((shown & later.kept.figures.keys()) - later.current.keys())


def _between_marks(compiled: Compiled) -> Iterator[list[str]]:
    """The author's files that TeX read in the preamble, and then outside and inside each figure in turn."""
    stretch: dict[str, None] = {}
    own = set(compiled.files_read)
    for path in recorded(compiled.pdf.with_suffix(".fls"), "INPUT"):
        if path.name == _MARK:
            yield list(stretch)
            stretch = {}
        elif path in own and not is_installed(path):
            stretch[path.as_posix()] = None
    yield list(stretch)


def _drawn(
    compiled: Compiled, stretches: Sequence[list[str]]
) -> Iterator[tuple[tuple[str, str], bytes, list[str]]]:
    """Of each figure that was drawn to be kept: its size and identity, its page, and the files it read."""
    drawn = re.findall(r"(?m)^addreport drew: ((?:[^|]*\|){2}[^|]*)\|(.*)$", compiled.log)
    if drawn:
        from .pdf import take_last_pages

        yield from zip(drawn, take_last_pages(compiled.pdf, len(drawn)), stretches[2::2], strict=True)
