"""What is kept of each variant of an analysis."""

from typing import Any, Literal

from msgspec import Struct

# Whether the groups differ, how many axes are significant, which pairs differ, where those axes point, how
# the groups' means differ, and whether a second factor and its interaction have an effect.
Conclusion = Literal["groups", "axes", "pairs", "directions", "means", "terms"]


class Variant(Struct, frozen=True):
    name: str
    # The options that it changes.
    options: dict[str, Any]
    n: int
    groups: tuple[str, ...]
    variables: tuple[str, ...]
    eigenvalues: tuple[float, ...]
    significant_axes: int
    p: float
    hit_rate: float | None
    # For each axis that both analyses have, |r| between their scores over the individuals that they share.
    agreement: tuple[float, ...]
    # The main analysis's conclusions that this one does not reach.
    changed: tuple[Conclusion, ...]
    # False if it compares other groups altogether. It then asks another question, and is no support.
    comparable: bool
    stands: bool
