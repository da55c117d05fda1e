"""Figures as specifications, in data coordinates. They are laid out later, for a width."""

from collections.abc import Callable, Mapping, Sequence
from enum import IntEnum
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace

from ..common.arrays import Floats, Ints
from .inline import Text, joined
from .metrics import Typeface
from .numbers import Notation


class Look(Struct, frozen=True):
    style: Literal["colour", "bw", "paper"]
    font: Typeface
    # The user's colour for each group as RRGGBB, or None.
    colours: tuple[str | None, ...]
    notation: Notation
    # The names of a second factor's levels.
    levels: Sequence[Text] = ()


class Rank(IntEnum):
    """A label's claim to room. All but the spare ones are always printed."""

    HIGHLIGHTED = 0
    # The author chose it, or the prose names it.
    ASKED = 1
    # Its mark would mean nothing without it, as an arrow does.
    OWED = 2
    SPARE = 3


class Tag(NamedTuple):
    """A label that has no place yet."""

    text: Text
    rank: Rank


class Identity(Struct, frozen=True):
    """What a reader learns by pointing at an individual."""

    name: Text
    # Its group and its allocation.
    details: Text


# One for each row. It is a function, since only HTML asks for them.
Identities = Callable[[], Sequence[Identity]]


class Named(Struct, frozen=True, eq=False):
    """Positions, a row each, and the labels of some rows, most important first."""

    positions: Floats = field(default_factory=lambda: np.zeros((0, 2)))
    labels: Mapping[int, Tag] = field(default_factory=dict)
    identities: Identities | None = None


class Crowd(Struct, frozen=True, eq=False, weakref=True):
    """The individuals. Figures of one plane share it, and so share its image if it is large."""

    name: str
    positions: Floats
    groups: Ints
    # The lower and the upper corner of a box around all but the far ones.
    extent: Floats
    # Whether they are too many to be drawn one by one.
    is_image: bool = False
    # Each one's level of a second factor, if they are to be marked by it.
    levels: Ints | None = None
    identities: Identities | None = None


class Scatter(Struct, frozen=True, eq=False):
    crowd: Crowd
    labels: Mapping[int, Tag] = field(default_factory=dict)
    # New samples, and what the legend calls them.
    supplementary: Named = field(default_factory=Named)
    supplementary_name: Text = ()

    def labelled_down_to(self, last: Rank) -> "Scatter":
        own, new = (
            {row: tag for row, tag in some.labels.items() if tag.rank <= last}
            for some in (self, self.supplementary)
        )
        return replace(self, labels=own, supplementary=replace(self.supplementary, labels=new))


class Ellipse(Struct, frozen=True, eq=False):
    group: int
    centre: Floats
    # The two semi-axes, as rows.
    radii: Floats


class Regions(Struct, frozen=True, eq=False):
    """A point belongs to the group with the highest score."""

    # From m × 2 points to m × r scores.
    scores: Callable[[Floats], Floats]
    is_linear: bool


class Plane(Struct, frozen=True, eq=False, kw_only=True):
    """Two axes at equal scales, with whichever layers are given."""

    titles: tuple[Text, Text]
    groups: Sequence[Text] = ()
    centres: Floats = field(default_factory=lambda: np.zeros((0, 2)))
    scatter: Scatter | None = None
    ellipses: Sequence[Ellipse] = ()
    # By group: the corners of its hull, or the points that its star's rays lead to.
    hulls: Mapping[int, Floats] = field(default_factory=dict)
    rays: Mapping[int, Floats] = field(default_factory=dict)
    regions: Regions | None = None
    has_unit_circle: bool = False
    # Labelled variables are arrows, and any others are dots.
    variables: Named = field(default_factory=Named)
    supplementary_variables: Named = field(default_factory=Named)

    @property
    def is_solid(self) -> bool:
        """Whether its individuals are so many that they are painted as an image."""
        return self.scatter is not None and self.scatter.crowd.is_image


class Strips(Struct, frozen=True, eq=False, kw_only=True):
    """One axis, with a row for each group. Positions have one column."""

    title: Text
    groups: Sequence[Text]
    centres: Floats
    scatter: Scatter
    # By group: points of a curve whose peak is 1.
    densities: Mapping[int, Floats]


class Bars(Struct, frozen=True, eq=False, kw_only=True):
    """Correlations. Those past the first active ones belong to supplementary variables."""

    title: Text
    names: Sequence[Text]
    values: Floats
    active: int


class Scree(Struct, frozen=True, eq=False, kw_only=True):
    titles: tuple[Text, Text]
    axes: Sequence[str]
    eigenvalues: Floats
    # Lines to compare them with, each with its name.
    references: Sequence[tuple[Text, Floats]]
    # What no eigenvalue can exceed.
    ceiling: float = 1


class Boxes(Struct, frozen=True, eq=False, kw_only=True):
    """One variable by group."""

    title: Text
    groups: Sequence[Text]
    # r × 5: the lower whisker, the three quartiles and the upper whisker.
    summaries: Floats
    beyond: Sequence[Floats]
    # The power of ten that these are in units of, if any.
    multiplier: Text = ()
    # If the scale is logarithmic, what is added to the values first.
    log_offset: float | None = None


class Curve(Struct, frozen=True, eq=False):
    name: Text
    # The group whose colour it has, if any.
    group: int | None
    pieces: Sequence[Floats]


class Curves(Struct, frozen=True, eq=False, kw_only=True):
    titles: tuple[Text, Text]
    curves: Sequence[Curve]
    # Whether they lie in the unit square, whose diagonal is chance.
    is_square: bool = False
    # Whether the horizontal axis runs from high to low, and whether zero is drawn on the vertical one.
    is_reversed: bool = False
    is_signed: bool = False


Plot = Plane | Strips | Bars | Scree | Boxes | Curves


class Panel(Struct, frozen=True, eq=False):
    plot: Plot
    # Panels with a caption are lettered, if there are several.
    caption: Text = ()
    # Sentences that follow it, unless an earlier panel has had them.
    notes: Sequence[Text] = ()


class Illustration(Struct, frozen=True, eq=False):
    name: str
    panels: Sequence[Panel]
    look: Look
    # What it shows, for a reader who cannot see it.
    description: str

    @property
    def letters(self) -> list[str]:
        """For each panel: "(a)", or nothing."""
        captioned = [i for i, panel in enumerate(self.panels) if panel.caption]
        letters = {i: f"({chr(ord('a') + rank)})" for rank, i in enumerate(captioned)}
        return [letters.get(i, "") if len(captioned) > 1 else "" for i in range(len(self.panels))]

    @property
    def caption(self) -> Text:
        sentences: list[Text] = []
        for panel, letter in zip(self.panels, self.letters, strict=True):
            sentences.append(joined("\u00a0", [letter, panel.caption]))
            sentences += [note for note in panel.notes if note not in sentences]
        return joined(" ", sentences)
