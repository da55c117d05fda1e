"""A paper made flat: its sources as tokens, its figures as files, and the other files that it needs."""

from collections.abc import Collection, Container, Mapping, Sequence
from enum import Enum, auto
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ...errors import InputError, TexError
from . import bibliography, own_macros, text_files
from .cuts import Removal
from .figures import figure_names, with_figure_files
from .file_names import Renamer, flat_names, fonts_named
from .flatten import Flattener, own_tokens
from .measuring import Measurements, measure
from .original import Original
from .pictures import without_metadata
from .references import borrowed_labels, defined_words, labels_in, with_borrowed_numbers, with_references
from .tables import with_plain_tables
from .tokens import Token, Tokens, encode, read_text, source_of
from .values import defined_values, with_values


class Simplification(Enum):
    """What a bundle does unless the pages would change. Those that most often change them come first."""

    NUMBERS_AS_MATHS = auto()
    BORROWED_NUMBERS = auto()
    NO_GUARDS = auto()
    PLAIN_LONG_TABLES = auto()
    PLAIN_TABLES = auto()
    NO_DRAWING_PACKAGES = auto()
    BARE_PICTURES = auto()
    FIGURE_FILES = auto()
    VALUES = auto()
    ONE_SOURCE = auto()


class Draft(Struct, frozen=True):
    """Files go by their names in the archive. The main one is the first of the sources."""

    sources: Mapping[str, Tokens]
    databases: Mapping[str, Tokens]
    text_files: Mapping[str, Tokens]
    binary_files: Mapping[str, bytes]
    # The author's file behind each name, and the names of addreport's figures without their endings.
    origins: Mapping[str, Path]
    figures: Sequence[str] = ()
    # The author's files that are now part of the main one.
    written_in: frozenset[Path] = frozenset()
    # Tokens that stand for spaces which the joining of files would lose.
    spaces: frozenset[Token] = frozenset()
    removals: Sequence[Removal] = ()

    @property
    def main(self) -> str:
        return next(iter(self.sources))

    @property
    def files(self) -> dict[str, bytes]:
        texts = {**self.sources, **self.databases, **self.text_files}
        return {name: encode(source_of(tokens)) for name, tokens in texts.items()} | dict(self.binary_files)

    def without(self, unwanted: Container[Token]) -> "Draft":
        """A text file goes when nothing is left of it. A source stays, if only as the end of a line."""

        def cut(files: Mapping[str, Tokens]) -> dict[str, Tokens]:
            return {
                name: [token for token in tokens if token not in unwanted] for name, tokens in files.items()
            }

        return replace(
            self,
            sources={name: tokens or self.sources[name][-1:] for name, tokens in cut(self.sources).items()},
            databases=cut(self.databases),
            text_files={name: tokens for name, tokens in cut(self.text_files).items() if tokens},
        )

    def only(self, names: Container[str]) -> "Draft":
        """With these files and its databases, which TeX does not read itself."""
        return replace(
            self,
            sources={
                name: tokens for name, tokens in self.sources.items() if name in names or name == self.main
            },
            text_files={name: tokens for name, tokens in self.text_files.items() if name in names},
            binary_files={name: content for name, content in self.binary_files.items() if name in names},
        )


class _Measured(NamedTuple):
    draft: Draft
    # None if that run of TeX failed.
    measurements: Measurements | None


class Drafter:
    def __init__(self, original: Original, taken: Collection[str], scratch: Path) -> None:
        """taken are the names that the archive already has."""
        self._original, self._taken, self._scratch = original, taken, scratch
        self.main = flat_names([original.main], taken)[original.main]
        # What the paper's own passes left for the next, as the flat one will look for it.
        stem = Path(self.main).stem
        self.notes = {
            stem + Path(name).suffix if Path(name).with_suffix(".tex") == original.main else name: content
            for name, content in original.compiled.notes.items()
        }
        self._labels = labels_in(original.compiled.pdf.parent)
        self._measured = cache(self._measure)

    def draft(self, steps: Container[Simplification]) -> Draft:
        draft, measurements = self._measured(Simplification.ONE_SOURCE in steps)
        if measurements is None:
            if Simplification.FIGURE_FILES in steps or Simplification.PLAIN_TABLES in steps:
                raise InputError("The figures and tables could not be measured.")
            measurements = Measurements({}, {})
        if Simplification.FIGURE_FILES in steps:
            names = figure_names(measurements.figures, Path(self.main).stem, [*self._taken, *draft.origins])
            drawn = {f"{name}.pdf": measurements.figures[token].pdf for token, name in names.items()}
            sources = {name: with_figure_files(tokens, names) for name, tokens in draft.sources.items()}
            draft = replace(
                draft,
                sources=sources,
                binary_files={**drawn, **draft.binary_files},
                figures=list(names.values()),
            )
        draft = replace(draft, sources=self._plain(draft.sources, measurements, steps))
        return self._with_bare_pictures(draft) if Simplification.BARE_PICTURES in steps else draft

    def _measure(self, as_one: bool) -> _Measured:
        draft = self._flat(as_one)
        others = {name: content for name, content in draft.files.items() if name not in draft.sources}
        scratch = self._scratch / ("measured-as-one" if as_one else "measured")
        try:
            return _Measured(
                draft, measure(draft.sources, others, self._original.compiler, self.notes, scratch)
            )
        except TexError:
            # If the draft itself is at fault, its trial will say why, with a line of the author's.
            return _Measured(draft, None)

    def _flat(self, as_one: bool) -> Draft:
        """With flat names, and as yet with all of addreport's macros."""
        original, flattener = self._original, Flattener(self._original)
        if as_one:
            flattener.flatten()
        main = bibliography.without_embedded_databases(flattener.tokens, flattener.removals)
        finished, binary_files = original.written(".bbl"), {}
        databases = bibliography.Databases(original)
        if finished.exists() and not databases.files:
            if as_one:
                main = bibliography.with_finished_list(main, finished)
            else:
                binary_files[str(Path(self.main).with_suffix(".bbl"))] = finished.read_bytes()

        apart = [
            file for file in original.files if file not in flattener.written_in and file.suffix != ".bib"
        ]
        sources = {file: own_tokens(original, file) for file in apart if file in original.sources}
        fonts = fonts_named(list(chain(main, *sources.values())), original.folder)
        others = [file for file in dict.fromkeys([*apart, *fonts]) if file not in sources]
        names = flat_names([*sources, *others, *databases.files], [*self._taken, self.main])
        texts = {}
        for file in others:
            if self._is_text(file):
                texts[names[file]] = text_files.as_tokens(read_text(original.folder / file), file)
            else:
                binary_files[names[file]] = (original.folder / file).read_bytes()
        renamer, named = Renamer(original, names), {names[file]: tokens for file, tokens in sources.items()}
        return Draft(
            sources={name: renamer.renamed(tokens) for name, tokens in {self.main: main, **named}.items()},
            databases={names[file]: databases.tokens_of(file) for file in databases.files},
            text_files=texts,
            binary_files=binary_files,
            origins={self.main: original.main} | {name: file for file, name in names.items()},
            written_in=frozenset(flattener.written_in),
            spaces=frozenset(flattener.spaces),
            removals=[*flattener.removals, *databases.removals],
        )

    def _is_text(self, file: Path) -> bool:
        is_picture = file.suffix in (".pdf", ".eps") or self._original.pages_shown(file)
        return not is_picture and b"\0" not in (self._original.folder / file).read_bytes()

    def _plain(
        self, sources: Mapping[str, Tokens], measurements: Measurements, steps: Container[Simplification]
    ) -> dict[str, Tokens]:
        """With addreport's tables, values and references written out."""
        is_ours, guarded = self._original.is_definitions, Simplification.NO_GUARDS not in steps
        values, words = defined_values(sources.values()), defined_words(sources.values())
        draws = any(own_macros.draws(tokens, is_ours) for tokens in sources.values())
        borrowed, plain = borrowed_labels(sources.values()), {}
        for name, tokens in sources.items():
            if Simplification.PLAIN_TABLES in steps:
                long_ones = Simplification.PLAIN_LONG_TABLES in steps
                tokens = with_plain_tables(tokens, measurements.tables, long_ones=long_ones, guarded=guarded)
            if Simplification.VALUES in steps:
                tokens = with_values(
                    tokens, values, as_maths=Simplification.NUMBERS_AS_MATHS in steps, guarded=guarded
                )
                tokens = with_references(tokens, {*self._labels, *borrowed}, words)
            if Simplification.NO_DRAWING_PACKAGES in steps and not draws:
                tokens = own_macros.without_drawing_packages(tokens, is_ours)
            plain[name] = tokens
        if Simplification.BORROWED_NUMBERS in steps:
            return with_borrowed_numbers(
                plain, {key: borrowed[key] for key in borrowed.keys() - self._labels}
            )
        return plain

    def _with_bare_pictures(self, draft: Draft) -> Draft:
        binary_files, removals = dict(draft.binary_files), list(draft.removals)
        for name, file in draft.origins.items():
            if name in binary_files:
                binary_files[name] = without_metadata(binary_files[name], self._original.pages_shown(file))
                if binary_files[name] != draft.binary_files[name]:
                    removals.append(Removal("metadata, and pages that are not shown", file))
        return replace(draft, binary_files=binary_files, removals=removals)
