"""Which rows and columns were left out, and the detailed exhibits."""

from collections.abc import Sequence

from ...document.inline import Reference, text
from ...document.model import Paragraph, Sentence
from ..context import Context
from ..notices import decisions_to_tell, notice
from .draft import Draft


def build(context: Context, exhibits: Sequence[str]) -> Draft:
    analysis, say = context.analysis, context.say
    notices = [
        Sentence(
            notice(say, decision, analysis.dataset.line_word, lambda name: context.names.column(name).name)
        )
        for decision in decisions_to_tell(analysis)
    ]
    listed = [text(say(f"contents.{name}"), Reference((name,))) for name in exhibits]
    contents = [say.sentence("appendix.contents", tables=say.join(listed, len(listed)))] if listed else []
    return Draft("appendix", [Paragraph("notices", notices), Paragraph("contents", contents)], shown=exhibits)
