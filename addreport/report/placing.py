"""Puts each exhibit after the paragraph that first cites it, so that they are numbered as they are cited."""

from collections.abc import Container, Iterable, Mapping, Sequence

from msgspec.structs import replace

from ..document.inline import Reference, Text, text
from ..document.model import Chapter, Exhibit, Paragraph
from ..document.table import Table
from .context import Context
from .sections import appendix
from .sections.draft import Draft

# A table with more rows would interrupt the findings, so it goes to the appendix.
LONGEST_IN_BODY = 26
# The fragment in text/ that holds a section's paragraphs, if it is not results.
_FRAGMENTS = {"summary": "summary", "method": "methods-full"}


def chapters(context: Context, drafts: Sequence[Draft], exhibits: Mapping[str, Exhibit]) -> list[Chapter]:
    """The body never cites the appendix, whose tables bear the last numbers."""
    sections, unprinted = context.options.sections, context.convention.unprinted
    exhibits = {name: exhibit for name, exhibit in exhibits.items() if not name.startswith(unprinted)}
    body = [draft for draft in drafts if draft.name in sections]
    if "appendix" not in sections:
        return _Placer(context, exhibits, deferred=()).chapters(body)
    # Without a section that has tables, the appendix serves every section.
    has_tables = any(draft.name not in ("summary", "method") for draft in body)
    deferred = _for_appendix(body if has_tables else drafts, exhibits)
    return [
        *_Placer(context, exhibits, deferred).chapters(body),
        *_Placer(context, exhibits, deferred=()).chapters([appendix.build(context, deferred)]),
    ]


def fragments(drafts: Sequence[Draft], exhibits: Mapping[str, Exhibit]) -> dict[str, list[Paragraph]]:
    """The text for an author's paper, which may hold any of the exhibits."""
    texts: dict[str, list[Paragraph]] = {"summary": [], "methods": [], "methods-full": [], "results": []}
    for draft in drafts:
        # There the summary is the abstract, which must stand alone.
        citable = () if draft.name == "summary" else exhibits
        for name, paragraphs in (
            (_FRAGMENTS.get(draft.name, "results"), draft.paragraphs),
            ("methods", draft.brief),
        ):
            texts[name] += [
                _citing_only(paragraph, citable) for paragraph in paragraphs if paragraph.sentences
            ]
    return texts


class _Placer:
    """Goes through the sections in order. deferred names the tables that are printed elsewhere."""

    def __init__(self, context: Context, exhibits: Mapping[str, Exhibit], deferred: Iterable[str]) -> None:
        self._say, self._exhibits, self._deferred = context.say, exhibits, set(deferred)
        self._axes = context.t
        self._placed: set[str] = set()

    def chapters(self, drafts: Iterable[Draft]) -> list[Chapter]:
        printed = []
        for draft in drafts:
            own = self._exhibits.keys() & draft.shown
            if blocks := [block for paragraph in draft.paragraphs for block in self._blocks(paragraph, own)]:
                heading = self._say(f"section.{draft.name}", count=self._axes)
                printed.append(Chapter(draft.name, heading, blocks))
        return printed

    def _blocks(self, written: Paragraph, own: set[str]) -> list[Paragraph | Exhibit]:
        """A paragraph may cite its section's own exhibits, and any that the reader has already met."""
        paragraph = _citing_only(written, self._placed | (own - self._deferred))
        cited = dict.fromkeys(name for sentence in paragraph.sentences for name in sentence.exhibits)
        new = [name for name in cited if name not in self._placed]
        self._placed.update(new)
        return [paragraph, *(self._exhibits[name] for name in new)] if paragraph.sentences else []


def _citing_only(paragraph: Paragraph, names: Container[str]) -> Paragraph:
    """Without references to other exhibits."""
    kept = [replace(sentence, text=_narrowed(sentence.text, names)) for sentence in paragraph.sentences]
    return replace(paragraph, sentences=kept)


def _narrowed(parts: Text, names: Container[str]) -> Text:
    def narrow(reference: Reference) -> Reference | str:
        kept = tuple(name for name in reference.names if name in names)
        return replace(reference, names=kept) if kept else ""

    return text(*(narrow(part) if isinstance(part, Reference) else part for part in parts))


def _for_appendix(drafts: Sequence[Draft], exhibits: Mapping[str, Exhibit]) -> list[str]:
    names = []
    for draft in drafts:
        own = {table.name for table in draft.tables}
        names += [name for name in draft.shown if name not in own and _is_long(exhibits.get(name))]
        names += [name for name in draft.details if name in exhibits]
    # The table of individuals runs over pages, so it comes last.
    return sorted(dict.fromkeys(names), key=lambda name: name == "individuals")


def _is_long(exhibit: Exhibit | None) -> bool:
    return isinstance(exhibit, Table) and exhibit.rows > LONGEST_IN_BODY
