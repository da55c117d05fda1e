"""Several analyses as one set of fragments: a preamble, a bibliography, and methods that repeat nothing."""

from collections.abc import Callable, Container, Sequence

from msgspec import Struct

METHODS = ("methods", "methods-full")


class Statement(Struct, frozen=True):
    """A sentence of the methods."""

    latex: str
    # With its numbers written out, to compare with those of other analyses. Empty if it cannot be shared.
    meaning: str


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
    meanings = [{statement.meaning for paragraph in text for statement in paragraph} for text in texts]
    shared = set.intersection(*meanings) - {""} if len(texts) > 1 else set()
    if not shared:
        return [_kept(text, own) for text, own in zip(texts, meanings, strict=True)]
    first, *later = (_kept(text, own - shared) for text, own in zip(texts, meanings, strict=True))
    main, *others = (each.leads for each in contributions)
    return [
        _led(main.shared, _kept(texts[0], shared)) + (_led(main.first, _as_one(first)) if first else []),
        *(_led(leads.later, _as_one(own)) for leads, own in zip(others, later, strict=True)),
    ]


def _kept(text: list[list[Statement]], meanings: Container[str]) -> list[list[str]]:
    paragraphs = ([each.latex for each in paragraph if each.meaning in meanings] for paragraph in text)
    return [paragraph for paragraph in paragraphs if paragraph]


def _as_one(paragraphs: list[list[str]]) -> list[list[str]]:
    return [[sentence for paragraph in paragraphs for sentence in paragraph]]


def _led(lead: str, paragraphs: list[list[str]]) -> list[list[str]]:
    return [[lead, *paragraphs[0]], *paragraphs[1:]]
