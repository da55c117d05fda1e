"""The numbered key under a figure, for names that fit nowhere near their marks."""

from collections.abc import Sequence
from itertools import count, islice

from ..document.inline import Text, text
from ..document.metrics import Typeface, text_width, wrap
from .model import LABEL_SIZE


class Footnote:
    def __init__(self) -> None:
        # By name, so that a name has one number in every panel.
        self._numbers: dict[Text, Text] = {}

    def free_numbers(self, labels: Sequence[Text], how_many: int) -> list[Text]:
        """The first that are neither taken nor some mark's own label."""
        taken = {*self._numbers.values(), *labels}
        return list(islice(((str(k),) for k in count(1) if (str(k),) not in taken), how_many))

    def add(self, name: Text, labels: Sequence[Text]) -> Text:
        """Gives the number that stands for it."""
        return self._numbers.setdefault(name, self.free_numbers(labels, 1)[0])

    def lines(self, width: float, font: Typeface) -> tuple[Text, ...]:
        """An entry is broken only if it is longer than a line."""
        lines: list[Text] = []
        for place, (name, number) in enumerate(self._numbers.items(), 1):
            entry = text("(", number, ") ", name, "," if place < len(self._numbers) else "")
            if lines and text_width(longer := text(lines[-1], " ", entry), LABEL_SIZE, font=font) <= width:
                lines[-1] = longer
            else:
                lines += wrap(entry, width, LABEL_SIZE, font=font)
        return tuple(lines)
