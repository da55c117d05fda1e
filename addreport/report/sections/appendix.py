"""Which rows and columns were left out, and the detailed exhibits."""

from collections.abc import Sequence

from ...document.inline import Reference, plain, text
from ...document.model import Paragraph, Sentence
from ..context import Context
from ..notices import decisions_to_tell, notice
from .draft import Draft

_UNUSED = ("dropped", "unchosen", "text", "unselected")
_MOST_CHARACTERS = 160


def build(context: Context, exhibits: Sequence[str]) -> Draft:
    analysis, say = context.analysis, context.say
    decisions = decisions_to_tell(analysis)
    unused = [name for each in decisions if each.reason in _UNUSED for name in each.names]
    notices = []
    # A questionnaire's unused items would fill a page. results.json lists them.
    if (
        sum(len(plain(context.names.column(name).name, say.notation)) + 2 for name in unused)
        > _MOST_CHARACTERS
    ):
        count = sum(each.count for each in decisions if each.reason in _UNUSED)
        decisions = [each for each in decisions if each.reason not in _UNUSED]
        notices.append(say.sentence("appendix.unused", count=count))
    notices += [
        Sentence(
            notice(
                say, each, analysis.dataset.numbering_of(each), lambda name: context.names.column(name).name
            )
        )
        for each in decisions
    ]
    listed = [text(say(f"contents.{name}"), Reference((name,))) for name in exhibits]
    contents = [say.sentence("appendix.contents", tables=say.join(listed, len(listed)))] if listed else []
    return Draft("appendix", [Paragraph("notices", notices), Paragraph("contents", contents)], shown=exhibits)
