"""What was done, in the words of a methods section. Only what was used is described and cited."""

from ...document.model import Paragraph, Sentence
from ..context import Context
from ..works import cite
from . import preparation
from .draft import Draft


def build(context: Context) -> Draft:
    say, live = context.say, context.live
    software = say.sentence("method.software", version=live["version"], cite=cite("addreport"))
    paragraphs = [
        Paragraph("methods-preparation", preparation.sentences(context)),
        Paragraph("methods-analysis", [Sentence(say("method.reference", cite=cite("castillo1999")))]),
        Paragraph("methods-allocation", [software]),
    ]
    return Draft(
        "method", paragraphs, ["rows"], tables=preparation.tables(context), values=preparation.values(context)
    )
