"""Puts each exhibit after the paragraph that first cites it, so that they are numbered as they are cited."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace

from ..document.inline import Reference, Text, text
from ..document.model import Chapter, Exhibit, Paragraph, Sentence
from ..document.table import Table
from .context import Context
from .sections import appendix
from .sections.draft import Draft

# A table with more rows would interrupt the findings, so it goes to the appendix.
_LONGEST_IN_BODY = 26


def chapters(context: Context, drafts: Sequence[Draft], exhibits: Mapping[str, Exhibit]) -> list[Chapter]:
    """The body never cites the appendix, whose tables bear the last numbers."""
    chosen = [draft for draft in drafts if draft.name in context.options.sections]
    deferred: list[str] = []
    if "appendix" in context.options.sections:
        # Without a section that has tables, the appendix serves every section.
        served = chosen if any(draft.name not in ("summary", "method") for draft in chosen) else drafts
        deferred = _for_appendix(served, exhibits)
        chosen.append(appendix.build(context, deferred))
    in_body = {name for draft in chosen for name in draft.shown if name in exhibits} - set(deferred)
    placed: set[str] = set()
    printed = []
    for draft in chosen:
        citable = set(deferred) if draft.name == "appendix" else placed | (in_body & set(draft.shown))
        # The reader is told where a long table went.
        moved = set() if draft.name == "appendix" else set(draft.shown) & set(deferred)
        blocks: list[Paragraph | Exhibit] = []
        for written in draft.paragraphs:
            paragraph = citing_only(written, citable)
            if gone := moved.intersection(_cited(written)):
                moved -= gone
                see = context.say.sentence("appendix.moved", count=len(gone))
                paragraph = replace(paragraph, sentences=[*paragraph.sentences, see])
            new = [name for name in _cited(paragraph) if name not in placed]
            placed.update(new)
            blocks += [paragraph, *(exhibits[name] for name in new)] if paragraph.sentences else []
        if blocks:
            printed.append(Chapter(draft.name, context.say(f"section.{draft.name}"), blocks))
    return printed


def citing_only(paragraph: Paragraph, names: Container[str]) -> Paragraph:
    """Without references to other exhibits, or the sentences that only introduce those."""
    kept = [replace(sentence, text=_narrowed(sentence.text, names)) for sentence in paragraph.sentences]
    return replace(paragraph, sentences=[s for s in kept if not s.points or _references(s)])


def _narrowed(parts: Text, names: Container[str]) -> Text:
    def narrow(reference: Reference) -> Reference | str:
        kept = tuple(name for name in reference.names if name in names)
        return replace(reference, names=kept) if kept else ""

    return text(*(narrow(part) if isinstance(part, Reference) else part for part in parts))


def _references(sentence: Sentence) -> list[str]:
    return [name for part in sentence.text if isinstance(part, Reference) for name in part.names]


def _cited(paragraph: Paragraph) -> list[str]:
    return list(dict.fromkeys(name for sentence in paragraph.sentences for name in _references(sentence)))


def _for_appendix(drafts: Sequence[Draft], exhibits: Mapping[str, Exhibit]) -> list[str]:
    names = []
    for draft in drafts:
        own = {table.name for table in draft.tables}
        names += [name for name in draft.shown if name not in own and _is_long(exhibits.get(name))]
        names += [name for name in draft.details if name in exhibits]
    # The table of individuals runs over pages, so it comes last.
    return sorted(dict.fromkeys(names), key=lambda name: name == "individuals")


def _is_long(exhibit: Exhibit | None) -> bool:
    return isinstance(exhibit, Table) and exhibit.rows > _LONGEST_IN_BODY
