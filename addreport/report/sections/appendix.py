"""Which rows and columns were left out, and the detailed exhibits."""

from collections.abc import Sequence

from ...document.inline import Reference, text
from ...document.model import Paragraph, Sentence
from ...tidy import Decision
from ..context import Context
from ..notices import notice
from .draft import Draft


def _is_overtaken(context: Context, decision: Decision) -> bool:
    """A column that seemed only to number the rows turned out to mark clusters or blocks."""
    design = context.analysis.design
    used = {grouping.column for grouping in (design.cluster, design.block) if grouping}
    return decision.reason == "counter" and used.issuperset(decision.names)


def build(context: Context, exhibits: Sequence[str]) -> Draft:
    analysis, say = context.analysis, context.say
    notices = [
        Sentence(
            notice(say, decision, analysis.dataset.line_word, lambda name: context.names.column(name).name)
        )
        for decision in analysis.dataset.decisions
        if not _is_overtaken(context, decision)
    ]
    # The name of a figure ends in its axes.
    listed = [text(say(f"contents.{name.rstrip('-0123456789')}"), Reference((name,))) for name in exhibits]
    contents = [say.sentence("appendix.contents", tables=say.join(listed, len(listed)))] if listed else []
    return Draft("appendix", [Paragraph("notices", notices), Paragraph("contents", contents)], shown=exhibits)
