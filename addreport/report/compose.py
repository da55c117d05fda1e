"""Puts the sections together."""

import re
from collections.abc import Iterable, Mapping, Sequence

from ..analysis.analysis import Analysis
from ..document.convention import CONVENTIONS
from ..document.inline import Inline, values_in
from ..document.model import Document, Exhibit, Paragraph
from ..errors import InputError, suggestion
from ..options import ReportOptions
from .context import Context
from .figures import all_figures
from .names import display
from .placing import chapters, fragments
from .sections import allocation, axes, data, groups, method, robustness, summary, supplementary, variables
from .tables import all_tables
from .works import cited_works

_SECTIONS = (summary, data, axes, groups, variables, allocation, supplementary, robustness, method)


def as_reported(analysis: Analysis, options: ReportOptions) -> Analysis:
    """In the scaling that the report's convention asks for, unless the user chose one."""
    is_within = options.convention == "apa" and not analysis.options.scaling
    return analysis.rescaled("within") if is_within else analysis


def compose(analysis: Analysis, options: ReportOptions, *, every_column: bool = False) -> Document:
    context = Context(analysis, options, every_column=every_column)
    drafts = [section.build(context) for section in _SECTIONS]
    exhibits: dict[str, Exhibit] = {**all_tables(context), **all_figures(context)}
    values = context.live.catalogue()
    for draft in drafts:
        exhibits |= {table.name: table for table in draft.tables}
        values |= draft.values
    _check_widths(options, exhibits)
    texts = fragments(drafts, exhibits)
    written, words = _parts(texts.values()), context.say.words("writer")
    convention = CONVENTIONS[options.convention]
    return Document(
        title=display(options.title) if options.title else context.say("section.title"),
        author=display(options.author or ""),
        notation=context.say.notation,
        convention=convention,
        words=words,
        chapters=chapters(context, drafts, exhibits),
        works=cited_works(written, "&" if convention.ampersand else words["and"]),
        exhibits=exhibits,
        texts=texts,
        values=values | {value.key: value.content for value in values_in(written)},
    )


def _check_widths(options: ReportOptions, exhibits: Mapping[str, Exhibit]) -> None:
    """A figure on other axes may be named, since the data decide which planes are drawn."""

    def on_any_axes(name: str) -> str:
        return re.sub(r"(-\d+)+$", "-1", name)

    known = {on_any_axes(name) for name in exhibits}
    for name in options.widths:
        if on_any_axes(name) not in known:
            raise InputError(f'--widths: there is no table or figure "{name}". {suggestion(name, exhibits)}')


def _parts(texts: Iterable[Sequence[Paragraph]]) -> list[Inline]:
    sentences = (sentence for paragraphs in texts for p in paragraphs for sentence in p.sentences)
    return [part for sentence in sentences for part in sentence.text]
