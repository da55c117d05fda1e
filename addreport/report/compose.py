"""Puts the sections together."""

import re
from collections.abc import Iterable, Sequence

from .. import __version__
from ..analysis.analysis import Analysis
from ..document.convention import CONVENTIONS
from ..document.inline import Inline, Text, values_in
from ..document.model import Document, Exhibit, Paragraph
from ..document.numbers import Number
from ..errors import InputError, suggestion
from ..options import ReportOptions
from .context import Context
from .figures import all_figures
from .names import display
from .placing import chapters, fragments
from .sections import allocation, axes, data, groups, method, robustness, summary, supplementary, variables
from .tables import all_tables
from .values import MOST_SAMPLES
from .works import cited_works

_SECTIONS = (summary, data, axes, groups, variables, allocation, supplementary, robustness, method)


def as_reported(analysis: Analysis, options: ReportOptions) -> Analysis:
    """In the scaling that the report's convention asks for, unless the user chose one."""
    scaling = analysis.options.scaling or CONVENTIONS[options.convention].scaling
    return analysis if scaling == analysis.geometry.scaling else analysis.rescaled(scaling)


def compose(analysis: Analysis, options: ReportOptions, *, every_column: bool = False) -> Document:
    context = Context(analysis, options, every_column=every_column)
    drafts = [section.build(context) for section in _SECTIONS]
    exhibits: dict[str, Exhibit] = {**all_tables(context), **all_figures(context)}
    values = _catalogue(context)
    for draft in drafts:
        exhibits |= {table.name: table for table in draft.tables}
        values |= draft.values
    _check_widths(options, [*exhibits, *context.say.names_in("table")])
    texts = fragments(drafts, exhibits)
    written, words = _parts(texts.values()), context.say.words("writer")
    convention = context.convention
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


def _catalogue(context: Context) -> dict[str, Number | Text]:
    """Counts come in words too, quoted or not, so that a copied paragraph outlives a change of data."""
    live, say, claims = context.live, context.say, context.claims
    spelt = [value for count in live.tallies() for value in values_in(say("phrase.spelt", count=count))]
    numbers = [*live.every(context.table_axes, context.table_variables.tolist()), *spelt]
    shown = dict(zip(context.dataset.names, context.names.variables, strict=True))
    allocated = context.analysis.supplementary.allocation[:MOST_SAMPLES]
    return {
        "version": (__version__,),
        "seed": (str(context.analysis.options.seed),),
        "claim": say("phrase.claim_differ" if claims.differ else "phrase.claim_same"),
        "claim.variables": say.join([shown[name].spoken for name in claims.variables]),
        **{value.key: value.content for value in numbers},
        **{live.spelt("new.SAMPLE.group", i): context.names.groups[g] for i, g in enumerate(allocated)},
    }


def _check_widths(options: ReportOptions, exhibits: Sequence[str]) -> None:
    """Any table may be named, and a figure on other axes, since the data decide which there are."""

    def on_any_axes(name: str) -> str:
        return re.sub(r"(-\d+)+$", "-1", name)

    known = {on_any_axes(name) for name in exhibits}
    for name in options.widths:
        if on_any_axes(name) not in known:
            raise InputError(f'--widths: there is no table or figure "{name}". {suggestion(name, exhibits)}')


def _parts(texts: Iterable[Sequence[Paragraph]]) -> list[Inline]:
    sentences = (sentence for paragraphs in texts for p in paragraphs for sentence in p.sentences)
    return [part for sentence in sentences for part in sentence.text]
