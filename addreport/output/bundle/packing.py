"""From a paper to a checked archive."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from ...errors import InputError
from ...options.commands import BundleOptions
from ..engine import scratch_folder
from ..figure_files import in_formats
from ..make import DEPENDENCY_FILE, lists_source
from ..staging import write_all
from . import archive, summary
from .cuts import Removal
from .draft import Draft, Drafter
from .markup import markup
from .original import Original, compile_original
from .receiver import Receiver, place_of
from .trials import Trimmer, simplest


class PackedPaper(Struct, frozen=True):
    files: dict[str, bytes]
    engine: str
    # For the author to read.
    removed: list[str]
    notes: list[str]


def bundle(papers: Sequence[Path], options: BundleOptions) -> list[PackedPaper]:
    """Each paper is a main file, and gets copies of its own of any files that they share."""
    target = Path(options.out)
    archive.check_may_write(target)
    packed: list[PackedPaper] = []
    for paper in papers:
        taken = [name for earlier in packed for name in earlier.files]
        with scratch_folder() as scratch:
            packed.append(
                _pack(paper if paper.suffix == ".tex" else Path(f"{paper}.tex"), options, taken, scratch)
            )
    write_all({target: archive.zipped({name: each.files[name] for each in packed for name in each.files})})
    return packed


def _pack(paper: Path, options: BundleOptions, taken: Collection[str], scratch: Path) -> PackedPaper:
    original = compile_original(paper, options.engine, scratch)
    receiver = Receiver(original, scratch)
    start = simplest(Drafter(original, taken, scratch), receiver)
    _refuse_data(original, start.draft)
    trimmer = Trimmer(original, receiver, start)
    trimmer.trim()

    draft, engine = trimmer.draft, original.compiler.engine
    files = draft.files
    files[draft.main] = markup("engine", engine).encode() + files[draft.main]
    if draft.databases:
        # biblatex reads its list only from a file, and another version of it has to make that afresh.
        finished = str(Path(draft.main).with_suffix(".bbl"))
        files[finished] = trimmer.proof.notes[finished]
    receiver.compare(receiver.compile_afresh(draft, files))

    figures = {name: files[f"{name}.pdf"] for name in draft.figures if f"{name}.pdf" in files}
    files |= in_formats(figures, options.figure_files, options.resolution)
    left_out = set(_left_out(original, draft, files))
    removals = [removal for removal in (*draft.removals, *trimmer.removals) if removal.file not in left_out]
    removals += [Removal("files that the pages do not show", file) for file in sorted(left_out)]
    notes = [*summary.notes(original, draft, files, start.forgone), *summary.undecided(trimmer.undecided)]
    return PackedPaper(files, engine, summary.removed(removals), notes)


def _left_out(original: Original, draft: Draft, files: Collection[str]) -> Iterator[Path]:
    """What TeX opened, and the archive has in no form."""
    kept = {file for name, file in draft.origins.items() if name in files} | draft.written_in
    return (file for file in original.files if file not in kept and file.suffix not in (".aux", ".bib"))


def _refuse_data(original: Original, draft: Draft) -> None:
    """The dependency file of each output folder lists the data."""
    folders = {original.folder / "out", *(original.folder / file.parent for file in original.files)}
    lists = [path.read_bytes() for folder in folders if (path := folder / DEPENDENCY_FILE).is_file()]
    shipped = draft.files
    for name, file in draft.origins.items():
        if name in shipped and any(lists_source(dependencies, file.name) for dependencies in lists):
            raise InputError(
                f"{place_of(name, draft)}the paper reads {file}, which is the data, and a bundle takes "
                "no data. If you mean to publish it, let the paper read a copy under another name."
            )
