"""Each column's own effect is tested, given the design in force. The strongest that is sure joins the
design, and the rest are tested again. What is left in doubt draws a question if the verdict rests on it."""

from msgspec import Struct
from msgspec.structs import replace

from ...common.questions import Answer, Question, ask, by_hand, give
from ...errors import listing
from ...prepare.dataset import Dataset
from ..f_tests import LEVEL
from ..study.design import Design
from ..study.units import groups_of_one_unit
from .candidates import candidates_of
from .looking import Look, look_at
from .stakes import Lost, Stakes

SURE = 0.001
# Replicates too faint for a test at 5% still double the false claims.
DOUBTFUL = 0.15
# With fewer values to a group, a column may as well name subclasses, such as two varieties of a species.
_CLUSTERS_TO_A_GROUP = 3

_WHEN = {
    "cluster": "those rows are replicates of one unit",
    "serial": "the rows are a series in time",
    "block": "those rows belong together",
    "adjust": "the groups are to be compared at equal values of it",
}


class Caveat(Struct, frozen=True):
    """A column on whose own effect some claims rest, and the option that allows for it."""

    column: str
    option: str
    p: float
    lost: Lost
    # The option would have to take the place of the blocks.
    displaces: bool


def design_in_force(stakes: Stakes) -> tuple[Design, tuple[Caveat, ...]]:
    """The declared design, with what the other columns add to it. Raises InputError with any question."""
    dataset, named = stakes.study.dataset, stakes.study.design.options.values()
    candidates = list(candidates_of(dataset))
    while True:
        ranked = sorted(look_at(candidates, stakes.study), key=_strongest_then_finest)
        if not (sure := next((look for look in ranked if _is_the_design(look, stakes)), None)):
            break
        stakes = replace(stakes, study=replace(stakes.study, design=sure.design))
        candidates.remove(sure.candidate)
    questions: dict[str, Question] = {}
    caveats: dict[str, Caveat] = {}
    for look in filter(_is_in_doubt, ranked):
        column = look.candidate.column
        # Blocks of a column that already makes the clusters would add power, and are no matter of doubt.
        settled = stakes.study.design.options.values() if look.candidate.option == "block" else named
        lost = Lost() if column in (*settled, *questions) else stakes.lost_under(look.design)
        if lost.is_grave:
            questions[column] = _question(look, lost, stakes.study.design, dataset)
        elif lost and look.p < LEVEL:
            caveats.setdefault(column, Caveat(column, look.candidate.option, look.p, lost, look.displaces))
    ask(questions.values())
    return stakes.study.design, tuple(caveats.values())


def _strongest_then_finest(look: Look) -> tuple[float, int]:
    return look.p, -(look.design.cluster.count if look.design.cluster else 0)


def _is_the_design(look: Look, stakes: Stakes) -> bool:
    dataset = stakes.study.dataset
    if look.p >= SURE or look.displaces or look.candidate.is_category or _alone(look, dataset):
        return False
    return not (_may_be_subclasses(look, dataset) and stakes.lost_under(look.design))


def _is_in_doubt(look: Look) -> bool:
    """Weak evidence displaces nothing, and does not turn a category into replicates."""
    is_far_fetched = look.displaces or (look.candidate.is_category and look.candidate.option != "adjust")
    return look.p < (SURE if is_far_fetched else DOUBTFUL)


def _may_be_subclasses(look: Look, dataset: Dataset) -> bool:
    cluster, adds_clusters = look.design.cluster, look.candidate.option in ("cluster", "serial")
    return (
        adds_clusters and cluster is not None and cluster.count < _CLUSTERS_TO_A_GROUP * len(dataset.groups)
    )


def _alone(look: Look, dataset: Dataset) -> list[str]:
    return groups_of_one_unit(dataset, look.design.cluster) if look.design.cluster else []


def _question(look: Look, lost: Lost, in_force: Design, dataset: Dataset) -> Question:
    option, column = look.candidate.option, look.candidate.column
    rows = "that are close in it" if option == "serial" else "that share a value"
    p = "p < 0.001" if look.p < SURE else f"p = {look.p:.3f}"
    seen = f"rows {rows} {'are' if look.p < LEVEL else 'may be'} alike ({p}), and allowing for that, "
    seen += "the groups are not shown to differ" + (
        "" if lost.axis == 1 else f" in {listing(lost.variables, 3)}"
    )
    when = "its effect is part of what sets them apart" if option == "adjust" else "each row stands alone"
    answers = [_allowing_for(look, dataset), give(when, **in_force.options, independent=True)]
    if _alone(look, dataset) or _may_be_subclasses(look, dataset):
        answers.reverse()
    return Question(f'{dataset.name}, column "{column}"', seen, answers)


def _allowing_for(look: Look, dataset: Dataset) -> Answer:
    when, column = _WHEN[look.candidate.option], look.candidate.column
    if alone := _alone(look, dataset):
        return by_hand(f"leave out {listing(alone)}, where it has a single value,", when)
    if look.displaces and dataset.plan.block:
        action = f'give --{look.candidate.option} "{column}" in place of --block'
        return by_hand(action, when, **({"block": None} | look.design.options))
    if look.candidate.option != "adjust":
        return give(when, **look.design.options)
    has_numbers = dataset.factor(column).levels.cast(float, strict=False).is_not_null().any()
    return give(when, adjust=[column], **({"qualitative": [column]} if has_numbers else {}))
