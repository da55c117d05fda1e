"""Several analyses as one set of fragments: a preamble, a bibliography, and methods that repeat nothing."""

from collections.abc import Callable, Sequence
from itertools import chain

from msgspec import Struct

METHODS = ("methods", "methods-full")


class Wording(Struct, frozen=True):
    latex: str
    # With its numbers written out, to compare with those of other analyses. Empty if it cannot be shared.
    meaning: str


class Statement(Struct, frozen=True):
    """A sentence of the methods, with the analysis's own nouns and without, and what that leaves unsaid."""

    own: Wording
    general: Wording
    particular: str


class Leads(Struct, frozen=True):
    """The sentences that open the shared methods, the rest of the first analysis's, and a later one's."""

    shared: str
    first: str
    later: str


class Contribution(Struct, frozen=True):
    """What one analysis gives. It is stored, so that a change in another does not make it run again."""

    preamble: str
    values: str
    back_end: str
    entries: dict[str, str]
    methods: dict[str, list[list[Statement]]]
    leads: Leads


def joint_fragments(
    contributions: Sequence[Contribution], as_text: Callable[[list[list[str]]], str]
) -> list[dict[str, bytes]]:
    """For the folder of each analysis, of which the first is the main one. as_text sets paragraphs."""
    main, *others = contributions
    entries = {key: entry for each in reversed(contributions) for key, entry in each.entries.items()}
    # Figures of another kind need other packages.
    more = [each.values if each.back_end == main.back_end else each.preamble for each in others]
    files: list[dict[str, str]] = [{} for _ in contributions]
    files[0]["preamble.tex"] = "\n".join([main.preamble, *more])
    files[0]["references.bib"] = "\n".join(entries[key] for key in sorted(entries))
    for name in METHODS:
        for own, paragraphs in zip(files, _methods(contributions, name), strict=True):
            own[f"text/{name}.tex"] = as_text(paragraphs)
    return [{name: text.encode() for name, text in own.items()} for own in files]


def _methods(contributions: Sequence[Contribution], name: str) -> list[list[list[str]]]:
    """The first analysis says what all share, and each says what is its own."""
    texts = [each.methods[name] for each in contributions]
    as_it_is = _in_all([[each.own for each in chain(*text)] for text in texts])
    in_general = _in_all([[each.general for each in chain(*text)] for text in texts])

    def shared_part(each: Statement) -> str:
        if each.own.meaning in as_it_is:
            return each.own.latex
        return each.general.latex if each.general.meaning in in_general else ""

    def own_part(each: Statement) -> str:
        if each.own.meaning in as_it_is:
            return ""
        return each.particular if each.general.meaning in in_general else each.own.latex

    shared = [said for paragraph in texts[0] if (said := list(filter(None, map(shared_part, paragraph))))]
    if len(texts) == 1 or not shared:
        return [[[each.own.latex for each in paragraph] for paragraph in text] for text in texts]
    first, *later = (list(filter(None, map(own_part, chain(*text)))) for text in texts)
    main, *others = (each.leads for each in contributions)
    return [
        [[main.shared, *shared[0]], *shared[1:], *([[main.first, *first]] if first else [])],
        *([[leads.later, *own]] for leads, own in zip(others, later, strict=True)),
    ]


def _in_all(analyses: Sequence[Sequence[Wording]]) -> set[str]:
    return set.intersection(*({each.meaning for each in wordings} for wordings in analyses)) - {""}
