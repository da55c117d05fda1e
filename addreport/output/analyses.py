"""Writing the analyses of a project, each in its folder, with the files that depend on all of them."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from ..options.settings import Settings
from ..render.latex.escape import Latex
from ..render.latex.joint import Contribution, joint_fragments
from ..render.latex.templates import Templates
from .folder import MANIFEST, OutputFolder, Writer
from .freshness import RECORD, BuildRecord, fingerprints, further_analyses, settings_digest
from .make import DEPENDENCY_FILE, MAKE_TARGETS, dependency_file


class Prepared(NamedTuple):
    """A report that is not on disk yet."""

    folder: OutputFolder
    contents: dict[str, bytes | Writer]
    # The data and the templates.
    sources: list[Path]
    contribution: Callable[[], Contribution]

    def write(self) -> list[Path]:
        # Last, so that make takes an unfinished run for a stale one.
        self.contents["results.json"] = self.contents.pop("results.json")
        self.folder.replace(self.contents, renewed=MAKE_TARGETS)
        return [Path(os.path.normpath(self.folder.path / name)) for name in self.contents]


class Rebuilt(NamedTuple):
    # With any answers that the run was given.
    settings: Settings
    prepared: Prepared
    started: float

    def record(self) -> BuildRecord:
        sources = fingerprints(self.prepared.sources, self.started)
        written, contribution = list(self.prepared.contents), self.prepared.contribution()
        return BuildRecord(settings_digest(self.settings), sources, written, contribution)


def write_analyses(
    analyses: Sequence[Settings], states: Sequence[BuildRecord | Rebuilt], settings_file: Sequence[Path]
) -> list[list[Path]]:
    """The main analysis comes first. Returns the files of each one that was rebuilt."""
    if not settings_file:
        return [state.prepared.write() for state in states if isinstance(state, Rebuilt)]
    main, names = analyses[0], [each.out.name for each in analyses[1:]]
    records = [state.record() if isinstance(state, Rebuilt) else state for state in states]
    records[0] = msgspec.structs.replace(records[0], further=names)
    dropped = [name for name in further_analyses(main) if name.lower() not in map(str.lower, names)]
    additions = _joint(main, records, settings_file)
    written: list[list[Path]] = []
    # The main one goes last, so that make takes an unfinished run for a stale one.
    for settings, state, record, joint in [*zip(analyses, states, records, additions, strict=True)][::-1]:
        joint[RECORD] = msgspec.json.encode(record)
        if isinstance(state, Rebuilt):
            state.prepared.contents.update(joint)
            written.insert(0, [path for path in state.prepared.write() if path.name != RECORD])
        else:
            OutputFolder(settings.out).update(joint)
            written.insert(0, [])
    for target in _targets(main, records[0]):
        target.touch()
    for name in dropped:
        _clear(main.out / name)
    return written


def _joint(
    main: Settings, records: Sequence[BuildRecord], settings_file: Sequence[Path]
) -> list[dict[str, bytes]]:
    templates = Templates(main.report.get("templates"))

    def as_text(paragraphs: list[list[str]]) -> str:
        return templates.render("text.tex", paragraphs=[list(map(Latex, own)) for own in paragraphs])

    files = joint_fragments([record.contribution for record in records], as_text)
    sources = dict.fromkeys(Path(name) for record in records for name in record.sources)
    files[0][DEPENDENCY_FILE] = dependency_file(_targets(main, records[0]), [*settings_file, *sources])
    return files


def _targets(main: Settings, record: BuildRecord) -> list[Path]:
    return [main.out / name for name in MAKE_TARGETS if name in record.written]


def _clear(folder: Path) -> None:
    """Of an analysis that has left the settings, whose numbers would otherwise stay to be quoted."""
    if folder.is_dir():
        OutputFolder(folder).replace({})
        (folder / MANIFEST).unlink()
        with suppress(OSError):
            folder.rmdir()
