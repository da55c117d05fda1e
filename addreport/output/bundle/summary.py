"""What the author is told of a bundle."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from ...errors import listing
from .bibliography import format_of
from .comments import licence_notice
from .cuts import Removal
from .draft import Draft, Simplification
from .file_names import FONT_ENDINGS
from .original import Original

# The only one that arXiv's default TeX Live reads.
_ARXIV_BBL_FORMAT = "3.3"
_MOST_LINES = 8
_FORGONE = {
    Simplification.PLAIN_LONG_TABLES: "A table that breaks across pages keeps addreport's macros",
    Simplification.PLAIN_TABLES: "The tables keep addreport's macros",
    Simplification.BARE_PICTURES: "The pictures keep their metadata",
    Simplification.FIGURE_FILES: "The figures stay in the source",
    Simplification.VALUES: "The numbers keep addreport's macros",
    Simplification.ONE_SOURCE: "The paper's files stay apart",
}


def removed(removals: Iterable[Removal]) -> list[str]:
    """A line for each kind, with its places."""
    places: dict[str, dict[Path | None, set[int]]] = defaultdict(lambda: defaultdict(set))
    for what, file, line in removals:
        places[what][file].update([line] if line else [])
    return [
        f"{what}: {'; '.join(f'{file}{_lines(sorted(lines))}' for file, lines in files.items())}"
        for what, files in places.items()
    ]


def undecided(kept: Iterable[Removal]) -> list[str]:
    return [
        f"Kept, since the pages need some of it, {line}. Check that the rest may be public."
        for line in removed(kept)
    ]


def _lines(numbers: Sequence[int]) -> str:
    if not numbers:
        return ""
    more = f" and {len(numbers) - _MOST_LINES} more" if len(numbers) > _MOST_LINES else ""
    return f", line{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:_MOST_LINES]))}{more}"


def notes(
    original: Original, draft: Draft, files: Mapping[str, bytes], forgone: Sequence[Simplification]
) -> Iterator[str]:
    renamed = [
        f'"{file}" to {name}' for name, file in draft.origins.items() if name in files and name != file.name
    ]
    if renamed:
        yield f"Renamed {', '.join(renamed)}."
    yield from (
        f"{_FORGONE[step]}, since the pages would change otherwise." for step in forgone if step in _FORGONE
    )
    undefined = re.findall(r"(?:Reference|Citation) [`'](.+?)' on page \S+ undefined", original.compiled.log)
    if undefined:
        yield f"The paper refers to {listing(list(dict.fromkeys(undefined)))}, which it lacks."
    apart = [name for name in files if name.endswith(".tex") and name != draft.main]
    if apart and Simplification.ONE_SOURCE not in forgone:
        yield (
            f"The archive has more than one .tex, since {listing(apart)} could not be written in. "
            "For a single one, write \\input with each file's name."
        )
    if draft.text_files:
        yield f"The pages draw on {listing(list(draft.text_files))}. Check that what is left may be public."
    licensed = [name for name, tokens in draft.sources.items() if licence_notice(tokens)]
    if licensed := licensed + [name for name in files if name.lower().endswith(FONT_ENDINGS)]:
        yield f"Check that the licence of {listing(licensed)} lets you pass it on."
    for name in [name for name in files if name.endswith(".bbl")]:
        if (found := format_of(files[name])) and found != _ARXIV_BBL_FORMAT:
            yield (
                f"arXiv cannot read {name}: it has biblatex's format {found}, not {_ARXIV_BBL_FORMAT}. "
                "For arXiv, make the bundle with TeX Live 2025."
            )
    if original.compiler.engine == "lualatex":
        yield "arXiv does not run lualatex, nor does every publisher. Try --engine xelatex."
