"""What a section says, before its exhibits are placed."""

from collections.abc import Mapping, Sequence

from msgspec import Struct, field

from ...document.inline import Text
from ...document.model import Paragraph
from ...document.numbers import Number
from ...document.table import Table
from ..figures.wording import figure_name


class Draft(Struct, frozen=True):
    """Exhibits are named, and a name that the analysis has no exhibit for is passed over."""

    name: str
    paragraphs: Sequence[Paragraph] = ()
    # Printed in the body, after the paragraph that first cites each.
    shown: Sequence[str] = ()
    # Printed in the appendix.
    details: Sequence[str] = ()
    # The short form of the methods.
    brief: Sequence[Paragraph] = ()
    # What the section adds to the common stock of tables and live values.
    tables: Sequence[Table] = ()
    values: Mapping[str, Number | Text] = field(default_factory=dict)


def on_axes(kind: str, *views: Sequence[int]) -> list[str]:
    """The names of figures, such as plane-1-2, for axes counted from 0."""
    return [figure_name(kind, view) for view in views]
