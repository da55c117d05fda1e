"""One look at a candidate: the design that would allow for it, and the evidence that it is needed."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ..study.design import Design
from ..study.study import Study
from ..study.units import Columns, design_of, lies_within, recurs
from .candidates import Candidate
from .own_effect import effects_of_categories, own_effect


class Look(Struct, frozen=True):
    candidate: Candidate
    design: Design
    p: float
    # Whether the blocks in force would have to give way to it.
    displaces: bool = False


def look_at(candidates: Sequence[Candidate], study: Study) -> Iterator[Look]:
    """Except at those that have nothing to add to the study's design, or would redraw the declared units."""
    in_force = study.design.options.values()
    categories = [each for each in candidates if each.option == "adjust" and each.column not in in_force]
    p = dict(zip(categories, effects_of_categories(study, [each.units for each in categories]), strict=True))
    for candidate in candidates:
        if candidate in p:
            yield Look(candidate, replace(study.design, category=candidate.units), p[candidate])
        elif candidate.option != "adjust":
            look = (_as_block if candidate.option == "block" else _as_cluster)(candidate, study)
            yield from filter(None, [look])


def _as_block(candidate: Candidate, study: Study) -> Look | None:
    now = study.design
    if now.block:
        return None
    design = design_of(study.dataset, Columns(**now.options, block=candidate.column))
    cluster, block = design.cluster, design.block
    assert block
    if not recurs(block, study.dataset.group_codes()) or (cluster and not lies_within(cluster, block)):
        return None
    p = own_effect(study, replace(design, block=None), design)
    if cluster and now.cluster:
        cluster = replace(cluster, p=now.cluster.p)
    return Look(candidate, replace(design, cluster=cluster, block=replace(block, p=p)), p)


def _as_cluster(candidate: Candidate, study: Study) -> Look | None:
    now, dataset = study.design, study.dataset
    kept = now.block.column if now.block else None
    design = design_of(dataset, Columns(**{candidate.option: candidate.column, "block": kept}))
    cluster, block = design.cluster, design.block
    assert cluster
    if now.cluster and not (now.cluster.found and lies_within(now.cluster, cluster)):
        return None
    displaces = block is not None and not lies_within(cluster, block)
    if now.block and block:
        if not (now.block.found or displaces) and block.count != now.block.count:
            return None
        block = None if displaces else replace(block, p=now.block.p)
    # What the column does in all the groups alike is no sign of replicates.
    given = block or (candidate.units if candidate.is_crossed else None)
    # Coarser clusters are tested on the means of the finer ones, as the groups are.
    p = own_effect(study, Design(now.cluster, given), Design(now.cluster, cluster))
    return Look(candidate, replace(design, cluster=replace(cluster, p=p), block=block), p, displaces)
