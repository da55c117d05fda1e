"""One look at a candidate: the design that would allow for it, and the evidence that it is needed."""

from msgspec import Struct
from msgspec.structs import replace

from ..study.design import Design
from ..study.study import Study
from ..study.units import Columns, design_of, lies_within, recurs, units_of
from .candidates import Candidate
from .own_effect import error_under, own_effect
from .stakes import Stakes


class Look(Struct, frozen=True):
    candidate: Candidate
    design: Design
    p: float
    # Whether the blocks in force would have to give way to it.
    displaces: bool = False


def look_at(candidate: Candidate, stakes: Stakes) -> Look | None:
    """None if it has nothing to add to the study's design, or would redraw the declared units."""
    study = stakes.study
    if candidate.option == "adjust":
        return _as_category(candidate, stakes)
    return _as_block(candidate, study) if candidate.option == "block" else _as_cluster(candidate, study)


def _as_category(candidate: Candidate, stakes: Stakes) -> Look | None:
    study = stakes.study
    if candidate.column in study.design.options.values():
        return None
    design = replace(study.design, category=units_of(study.dataset, candidate.column))
    return Look(candidate, design, own_effect(study, stakes.error, design))


def _as_block(candidate: Candidate, study: Study) -> Look | None:
    now = study.design
    if now.block:
        return None
    design = design_of(study.dataset, Columns(**now.options, block=candidate.column))
    cluster, block = design.cluster, design.block
    assert block
    if not recurs(block, study.dataset.group_codes()) or (cluster and not lies_within(cluster, block)):
        return None
    p = own_effect(study, error_under(study, replace(design, block=None)), design)
    if cluster and now.cluster:
        cluster = replace(cluster, p=now.cluster.p)
    return Look(candidate, replace(design, cluster=cluster, block=replace(block, p=p)), p)


def _as_cluster(candidate: Candidate, study: Study) -> Look | None:
    now, dataset, (option, column) = study.design, study.dataset, candidate[:2]
    kept = now.block.column if now.block else None
    design = design_of(dataset, Columns(**{option: column, "block": kept}))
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
    given = block or (units_of(dataset, column) if candidate.is_crossed else None)
    # Coarser clusters are tested on the means of the finer ones, as the groups are.
    p = own_effect(study, error_under(study, Design(now.cluster, given)), Design(now.cluster, cluster))
    return Look(candidate, replace(design, cluster=replace(cluster, p=p), block=block), p, displaces)
