"""Each variant equals a run of its own, and says truly whether the conclusions stand."""

import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from addreport import InputError, analyse, write_report
from addreport.api.choices import resolved_choices
from tests.support import sample

STUDY = sample(n=60, effect=3).with_columns(
    plot=pl.Series([f"p{i % 7}" for i in range(60)]),
    coin=pl.Series(["heads", "heads", "tails", "tails"] * 15),
)
MAIN = {"group": "zone", "transform": "sqrt", "exclude": ["s5"], "independent": True}


@pytest.mark.parametrize(
    ("changes", "alone"),
    [
        ({"exclude": ["s12"]}, {"exclude": ["s12"]}),
        ({"transform": False}, {"transform": None}),
        ({"rule": "quadratic"}, {"rule": "quadratic"}),
        ({"where": "coin = heads"}, {"where": "coin = heads"}),
        ({"drop": ["x2"]}, {"drop": ["x2"]}),
        ({"adjust": ["x3"]}, {"adjust": ["x3"]}),
        ({"average": "plot"}, {"average": "plot"}),
        ({"block": "plot"}, {"block": "plot", "independent": False}),
        ({"group": "coin"}, {"group": "coin"}),
    ],
    ids=str,
)
def test_a_variant_equals_a_run_of_its_own(changes, alone):
    (variant,) = analyse(STUDY, **MAIN, variants={"v": changes}).variants
    own = analyse(STUDY, **MAIN | alone)
    assert (variant.n, variant.variables, variant.hit_rate) == (own.n, own.variables, own.validation.hit_rate)
    np.testing.assert_allclose([variant.p, *variant.eigenvalues], [own.claims.p, *own.eigenvalues])


def scores(result):
    return pl.DataFrame(result.individual_coordinates, ["a", "b"]).with_columns(site=pl.Series(result.labels))


def test_agreement_is_the_correlation_of_scores_over_shared_individuals():
    changes = {"exclude": ["s1", "s30"], "drop": ["x1"], "flip": [1]}
    main = analyse(STUDY, **MAIN, variants={"v": changes})
    shared = scores(main).join(scores(analyse(STUDY, **MAIN | changes)), on="site")
    expected = [abs(np.corrcoef(shared[axis], shared[f"{axis}_right"])[0, 1]) for axis in "ab"]
    np.testing.assert_allclose(main.variants[0].agreement, expected)


def test_agreement_with_averages_is_over_the_units():
    main = analyse(STUDY, **MAIN, variants={"v": {"average": "plot"}})
    means = scores(main).join(STUDY, on="site", maintain_order="left")
    means = means.group_by("zone", "plot", maintain_order=True).agg(pl.col("a").mean())
    averaged = analyse(STUDY, **MAIN, average="plot").individual_coordinates[:, 0]
    assert main.variants[0].agreement[0] == pytest.approx(abs(np.corrcoef(means["a"], averaged)[0, 1]))


def test_conclusions_stand_or_fall():
    # Only x1 sets zone1 apart and only x2 sets zone2 apart. The noise has almost the same mean in each zone.
    noise = np.tile(np.random.default_rng(0).normal(size=(20, 4)), (3, 1))
    noise[0] += 0.1
    zone = np.repeat([1, 2, 3], 20)
    shifts = np.column_stack([8 * (zone == 1), 3 * (zone == 2), np.zeros((60, 2))])
    data = pl.DataFrame(noise + shifts, ["x1", "x2", "x3", "x4"]).with_columns(zone=pl.format("zone{}", zone))
    variants = {
        "noise dropped": {"drop": ["x4"]},
        "two zones": {"where": "zone != zone3"},
        "no x2": {"drop": ["x2"]},
        "no x1": {"drop": ["x1"]},
        "noise alone": {"variables": ["x3", "x4"]},
    }
    result = analyse(data, "zone", variants=variants)
    assert [(variant.changed, variant.stands) for variant in result.variants] == [
        ((), True),
        ((), True),
        (("axes", "pairs"), False),
        (("axes", "pairs", "directions"), False),
        (("groups",), False),
    ]
    write_report(result, "out")
    stored = json.loads(Path("out/results.json").read_text())["variants"]
    assert [(item["name"], item["p"]) for item in stored] == [(v.name, v.p) for v in result.variants]


def test_variants_that_give_a_column_another_part_equal_their_own_analyses():
    sample(n=3000, effect=3).with_columns(
        dose=pl.Series(["1.50", "2.50", "4.00", "2.50", "1.50"] * 600)
    ).write_csv("a.csv")
    variants = {"a": {"drop": ["x2"]}, "b": {"group": "dose"}, "c": {"group": ["zone", "dose"]}}
    alone = [
        analyse("a.csv", **{"group": "zone", "keep": ["dose"] * ("drop" in own), "independent": True} | own)
        for own in variants.values()
    ]
    main = {"variables": ["x1:x3", "dose"], "independent": True}
    found = analyse("a.csv", "zone", **main, variants=variants).variants
    for variant, own in zip(found, alone, strict=True):
        assert variant.groups == own.groups
        np.testing.assert_allclose(variant.eigenvalues, own.eigenvalues)


@pytest.mark.parametrize("data", [STUDY, STUDY.to_pandas()])
def test_groups_from_a_list_of_columns(data):
    assert analyse(data, ["zone", "coin"]).groups == analyse(data, "zone,coin").groups
    with pytest.raises(InputError, match='Did you mean "coin"'):
        analyse(data, ["zone", "con"])


def test_a_column_that_a_variant_frees_does_not_become_a_variable():
    result = analyse(STUDY, "zone", adjust=["x3"], variants={"unadjusted": {"adjust": False}})
    assert result.variants[0].variables == result.variables == ("x1", "x2")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"transfrom": "log"}, 'Did you mean "transform"'),
        ({"language": "fr"}, "not an option here"),
        ({"sheet": "other"}, "cannot differ"),
        ({"exclude": ["s99"]}, 'no label "s99"'),
        ({"rule": "cubic"}, "rule cannot be"),
    ],
)
def test_a_fault_names_its_variant(changes, words):
    with pytest.raises(InputError, match=f'Variant "odd one": .*{words}'):
        analyse(STUDY, **MAIN, variants={"odd one": changes})


def test_resolved_choices_ignore_a_column_that_is_added_later():
    first = analyse(sample())
    choices = resolved_choices(first.analysis)
    assert choices == {"group": "zone", "id": "site", "variables": ["x1", "x2", "x3"]}
    grown = sample().with_columns(x4=pl.col("x1") ** 2, operator=pl.Series(["a", "b"] * 15))
    np.testing.assert_array_equal(analyse(grown, **choices).eigenvalues, first.eigenvalues)


def two_seasons(wet, dry):
    """With these shifts of the second group in three variables."""
    groups, is_dry = np.arange(120) % 2, np.arange(120) >= 90
    values = np.random.default_rng(0).normal(size=(120, 3))
    values += groups[:, None] * np.where(is_dry[:, None], dry, wet)
    return pl.DataFrame(values, list("abc")).with_columns(
        zone=np.array(["N", "S"])[groups], season=np.where(is_dry, "dry", "wet")
    )


@pytest.mark.parametrize(
    ("dry", "where", "changed"),
    [
        ([-3, 0, 0], (), ("directions", "means")),
        ([0, 3, 0], "season = wet", ("means",)),
        ([3, 0, 0], "season = wet", ()),
    ],
)
def test_groups_that_change_places_or_variables_do_not_stand(dry, where, changed):
    variants = {"dry": {"where": "season = dry"}}
    result = analyse(two_seasons([3, 0, 0], dry), "zone", where=where, independent=True, variants=variants)
    assert result.variants[0].changed == changed


def test_a_lost_interaction_does_not_stand():
    data = two_seasons([3, 0, 0], [3, 4, 0])
    result = analyse(data, "zone", factor="season", variants={"without b": {"drop": ["b"]}})
    assert result.claims.interaction and "terms" in result.variants[0].changed


@pytest.mark.parametrize("changes", [{"independent": False}, {"serial": False}])
def test_taking_back_what_was_not_given_leaves_the_design(changes):
    result = analyse(STUDY, "zone", cluster="plot", variants={"same": changes})
    assert result.variants[0].p == result.claims.p
