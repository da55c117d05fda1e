"""Bringing the PDF of an author's document up to date, with no more runs of TeX and BibTeX than it needs."""

import os
import re
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from .. import __version__
from ..errors import TexError, listing
from .back_matter import citations, make_bibliography, make_further_bibliographies, make_indexes
from .engine import ask, is_installed, scratch_folder, write_files
from .freshness import are_unchanged, digest, fingerprint, fingerprints
from .kept_figures import FILES_FOR_TEX, HOOKS, Kept, Sources, write_hooks
from .make import dependency_file
from .staging import write_all
from .typesetting import (
    MOST_PASSES,
    NOTES,
    Compiled,
    Compiler,
    Process,
    reading,
    stopping,
)

STORE = Path(".addreport-paper")
# No later pass of TeX reads these.
_PRODUCTS = (".pdf", ".log", ".gz", ".fls", ".blg", ".bcf", ".xml", ".idx", ".ilg")
_WORKING = (".fls", ".synctex(busy)")


class _Record(Struct, frozen=True):
    """Of the last time that the document was compiled. Paths start from its folder."""

    program: str = ""
    # The fingerprints of what TeX read, and of the PDF.
    files: dict[str, str] = {}
    written: list[str] = []
    citations: str = ""
    databases: dict[str, str] = {}
    kept: Kept = Kept()
    warnings: list[str] = []


class _HeadStart(NamedTuple):
    process: Process
    scratch: Path
    # The fingerprints of the author's files that it has read by the time that it waits.
    files: dict[str, str]


class Paper:
    """TeX works in a scratch folder, so an error leaves the last PDF and the notes as they were."""

    def __init__(self, source: Path, compiler: Compiler) -> None:
        self.source, self.pdf, self._folder = source, source.with_suffix(".pdf"), source.parent
        self._compiler, self._program = compiler, f"{__version__} {compiler.engine}"
        # TeX and make can spell this name, whatever the document's.
        self._store = STORE / digest(os.fsencode(source.name))[:8]
        self._record = _Record()
        with suppress(OSError, msgspec.DecodeError):
            stored = (self._folder / self._store / "record.json").read_bytes()
            self._record = msgspec.json.decode(stored, type=_Record)
        self._head_start: _HeadStart | None = None
        self.passes = 0
        # Only the main thread hears of an interrupt, and says so here.
        self.is_interrupted = False

    @property
    def warnings(self) -> list[str]:
        return self._record.warnings

    @property
    def is_current(self) -> bool:
        record = self._record
        return record.program == self._program and are_unchanged(
            record.files | record.databases, self._folder
        )

    @contextmanager
    def head_start(self, preamble: Path) -> Iterator[None]:
        """TeX loads the class and pgfplots, on another core, while an analysis rewrites this preamble."""
        record, awaited = self._record, Path(os.path.relpath(preamble, self._folder)).as_posix()
        has_pictures = any(figure.picture for figure in record.kept.figures.values())
        if record.program != self._program or not has_pictures or awaited not in record.kept.in_preamble:
            yield
            return
        earlier = takewhile(lambda name: name != awaited, record.kept.in_preamble)
        files = {name: record.files.get(name, "") for name in earlier}
        if not are_unchanged(files, self._folder):
            yield
            return
        with scratch_folder() as scratch:
            write_hooks(scratch, awaited)
            with stopping(self._compiler.begin(self.source, scratch, reading(HOOKS))) as process:
                self._head_start = _HeadStart(process, scratch, files)
                yield

    def compile(self) -> None:
        started, early, self._head_start = time.time(), self._head_start, None
        if early and not are_unchanged(early.files, self._folder):
            early = None
        (self._folder / self._store).mkdir(parents=True, exist_ok=True)
        with nullcontext(early.scratch) if early else scratch_folder() as scratch:
            names = [*self._record.written, *(self.source.stem + ending for ending in NOTES)]
            earlier = (
                name for name in names if not name.endswith(_PRODUCTS) and (self._folder / name).is_file()
            )
            write_files(scratch, {name: (self._folder / name).read_bytes() for name in earlier})
            try:
                compiled = self._from_any_notes(scratch, started, early.process if early else None)
            except TexError as error:
                raise self._with_log_at_hand(error, scratch) from None
            written = self._move_in(scratch)
        read = [
            path for path in compiled.files_read if not is_installed(path) and path.as_posix() not in written
        ]
        absent = map(Path, re.findall(r"(?m)^No file (.+\.tex)\.$", compiled.log))
        files = fingerprints([*read, *absent], started, self._folder) | {self.pdf.name: fingerprint(self.pdf)}
        warnings = list(_warnings(compiled.log))
        self._save(
            replace(self._record, program=self._program, files=files, written=written, warnings=warnings)
        )

    def _from_any_notes(self, scratch: Path, started: float, begun: Process | None) -> Compiled:
        """Those of another engine, or of a package that has since gone, may stop TeX."""
        notes = [name for name in _files(scratch) if name.endswith(NOTES)]
        try:
            return self._until_settled(scratch, started, begun)
        except TexError as error:
            if not any(name in str(error).partition("\n")[0] for name in notes):
                raise
        # Empty ones, or TeX would find those beside the source.
        _restore(scratch, dict.fromkeys(notes, b""))
        self._record = replace(self._record, citations="")
        return self._until_settled(scratch, started, None)

    def _until_settled(self, scratch: Path, started: float, begun: Process | None) -> Compiled:
        sources = Sources(self.source, self._program, self._record.kept)
        # The list of references may be missing, or another program's.
        if not (scratch / f"{self.source.stem}.bbl").exists():
            self._record = replace(self._record, citations="")
        for number in range(MOST_PASSES):
            notes = _notes(scratch)
            compiled, later = self._pass(sources, scratch, started, None if number else begun)
            self.passes += 1
            self._update_bibliography(scratch, started)
            make_indexes(scratch)
            is_settled = _notes(scratch) == notes and not sources.showed_stale(later)
            sources = later
            if is_settled:
                break
        self._record = replace(self._record, kept=sources.kept)
        return compiled

    def _pass(
        self, sources: Sources, scratch: Path, started: float, begun: Process | None
    ) -> tuple[Compiled, Sources]:
        """The quickest way first. An error counts only if it also stops TeX when that is left to itself."""
        notes = {name: (scratch / name).read_bytes() for name in _notes(scratch)}
        ways = [(True, begun)] if begun else [] if sources.may_draw else [(False, None)]
        for drawing, process in [*ways, (True, None)]:
            if not process:
                write_hooks(scratch)
            sources.instruct(scratch, drawing=drawing)
            try:
                compiled = self._run(scratch, reading(HOOKS), process)
            except TexError:
                _restore(scratch, notes)
                continue
            was_refused = drawing and not begun and not sources.may_draw
            return compiled, sources.after(compiled, self._store, started, was_refused=was_refused)
        return self._run(scratch), Sources(self.source, self._program, Kept())

    def _run(self, scratch: Path, first: str = "", begun: Process | None = None) -> Compiled:
        if self.is_interrupted:
            raise KeyboardInterrupt
        return self._compiler.once(self.source, scratch, first, begun)

    def _update_bibliography(self, scratch: Path, started: float) -> None:
        cited, names = citations(self.source, scratch)
        # The paper may write a database of its own.
        cited += b"".join(file.read_bytes() for file in sorted(scratch.glob("*.bib")))
        if digest(cited) == self._record.citations and are_unchanged(self._record.databases, self._folder):
            return
        make_bibliography(self.source, scratch)
        make_further_bibliographies(self.source, scratch)
        found = (name if (self._folder / name).is_file() else ask("kpsewhich", name) for name in names)
        own = [Path(name) for name in found if name and not is_installed(Path(name))]
        databases = fingerprints(own, started, self._folder)
        self._record = replace(self._record, citations=digest(cited), databases=databases)

    def _with_log_at_hand(self, error: TexError, scratch: Path) -> TexError:
        log = self.source.with_suffix(".log")
        if (scratch / log.name).exists():
            shutil.copyfile(scratch / log.name, log)
        return TexError(str(error).replace(str(scratch / log.name), str(log)))

    def _move_in(self, scratch: Path) -> list[str]:
        """Beside the source, where TeX would have left them and where editors look."""
        written, changed = _files(scratch), {}
        for name in sorted(written, key=lambda name: name != self.pdf.name):
            content, target = (scratch / name).read_bytes(), self._folder / name
            if target.parent.is_dir() and not (target.is_file() and target.read_bytes() == content):
                changed[target] = content
        write_all(changed)
        return written

    def _save(self, record: _Record) -> None:
        self._record, store = record, self._folder / self._store
        pictures = {Path(figure.picture).name for figure in record.kept.figures.values()}
        for unused in (file for file in store.glob("*.pdf") if file.name not in pictures):
            unused.unlink()
        (store / "record.json").write_bytes(msgspec.json.encode(record))
        (store.parent / ".gitignore").write_text("*\n")

    def tell_make(self, data: Sequence[Path]) -> None:
        """Make goes by dates, so the PDF gets one that is no older than what it was made from."""
        own = (self._folder / name for name in self._record.files | self._record.databases)
        sources = [path for path in (*data, *own) if path != self.pdf and path.exists()]
        # Make runs in the paper's folder, wherever this does.
        near = [path if path.is_absolute() else Path(os.path.relpath(path, self._folder)) for path in sources]
        file = (self._folder / self._store).with_suffix(".d")
        listed = dependency_file([Path(self.pdf.name)], near)
        if not file.is_file() or file.read_bytes() != listed:
            file.write_bytes(listed)
        if any(path.stat().st_mtime_ns > self.pdf.stat().st_mtime_ns for path in sources):
            self.pdf.touch()


def _files(scratch: Path) -> list[str]:
    files = (path for path in sorted(scratch.rglob("*")) if path.is_file() and path.suffix not in _WORKING)
    return [path.relative_to(scratch).as_posix() for path in files if path.name not in FILES_FOR_TEX]


def _notes(scratch: Path) -> dict[str, bytes]:
    """What the next pass would read. Citations are noted only for BibTeX."""
    names = (name for name in _files(scratch) if not name.endswith(_PRODUCTS))
    return {name: re.sub(rb"(?m)^\\citation\{.*\n", b"", (scratch / name).read_bytes()) for name in names}


def _restore(scratch: Path, notes: dict[str, bytes]) -> None:
    """A pass that fails leaves its notes half written."""
    for name in _files(scratch):
        (scratch / name).unlink()
    write_files(scratch, notes)


def _warnings(log: str) -> Iterator[str]:
    """Those that show on the pages."""
    for kind in ("Reference", "Citation"):
        if keys := re.findall(rf"Warning: {kind} [`'](.+?)' (?:on page \S+ )?undefined", log):
            yield f"{kind}s that lead nowhere: {listing(list(dict.fromkeys(keys)))}."
    if labels := re.findall(r"Warning: Label `(.+?)' multiply defined", log):
        yield f"Labels that are given twice: {listing(list(dict.fromkeys(labels)))}."
    for warning in dict.fromkeys(re.findall(r"Package addreport Warning: (.+?) on input line", log)):
        yield f"{warning}."
