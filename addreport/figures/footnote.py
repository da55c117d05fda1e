"""The numbered key under a figure, for names that fit nowhere near their marks."""

from collections.abc import Sequence
from itertools import count

from ..document.inline import Text, joined, text
from ..document.metrics import Typeface, wrap
from .model import LABEL_SIZE


class Footnote:
    def __init__(self) -> None:
        # By name, so that a name has one number in every panel.
        self.numbers: dict[Text, Text] = {}

    def number_for(self, name: Text, labels: Sequence[Text]) -> Text:
        """The one that it has, or the first that is neither taken nor another mark's own label."""
        taken = {*self.numbers.values(), *labels}
        return self.numbers.get(name) or next((str(k),) for k in count(1) if (str(k),) not in taken)

    def lines(self, width: float, font: Typeface) -> tuple[Text, ...]:
        entries = [text("(", number, ")\u00a0", name) for name, number in self.numbers.items()]
        return wrap(joined(", ", entries), width, LABEL_SIZE, font=font) if entries else ()
