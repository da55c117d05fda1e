"""What is kept of each variant of an analysis."""

from dataclasses import dataclass
from typing import Any, Literal

# Whether the groups differ, how many axes are significant, which pairs differ, and where those axes point.
Conclusion = Literal["groups", "axes", "pairs", "directions"]


@dataclass(frozen=True)
class Variant:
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
    stands: bool
