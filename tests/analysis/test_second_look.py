import numpy as np
import pytest
from msgspec.structs import replace
from numpy.testing import assert_allclose
from statsmodels.multivariate.manova import MANOVA

from addreport import InputError, analyse
from addreport.analysis.second_look import own_effect
from addreport.analysis.study.units import units_of
from tests.analysis.simulating import crossed, names, nested, noise, repeat, table


def question_of(data, **options):
    with pytest.raises(InputError) as stop:
        analyse(data, "group", **options)
    (question,) = stop.value.questions
    return question


def months(count, day=1):
    return [f"{2020 + month // 12}-{month % 12 + 1:02}-{day:02}" for month in range(count)]


def series(random, likeness, length=25):
    values = random.normal(size=(3, length, 4))
    for month in range(1, length):
        values[:, month] = likeness * values[:, month - 1] + np.sqrt(1 - likeness**2) * values[:, month]
    return values.reshape(-1, 4), repeat([length] * 3)


def test_clusters_are_found_unasked():
    random = np.random.default_rng(8)
    values, groups, cluster = nested(random)
    data = table(values, groups, tank=names("t", cluster))
    design = analyse(data, "group").design
    assert (design.kind, design.cluster.column, design.cluster.count, design.cluster.found) == (
        "clusters",
        "tank",
        15,
        True,
    )
    assert analyse(data, "group", independent=True).design.kind == "independent"
    assert not analyse(data, "group", cluster="tank").design.cluster.found
    unlike = table(random.normal(size=values.shape), groups, tank=names("t", cluster))
    assert analyse(unlike, "group").design.kind == "independent"
    numbered_afresh = table(values, groups, tank=names("t", cluster % 5))
    assert analyse(numbered_afresh, "group").design.cluster.count == 15


def test_a_measurement_that_is_left_out_is_neither_cluster_nor_block():
    random = np.random.default_rng(8)
    values, groups = noise(random, [40] * 3, 2)
    for gap in (0, 100):
        data = table(values, groups, length=(200 + gap * groups + 5 * values[:, 0]).round().astype(int))
        assert analyse(data, "group", variables=["x0", "x1"]).design.kind == "independent"
        assert analyse(data, "group", drop=["length"]).design.kind == "independent"
    values, groups, cluster = nested(random, rows=(2, 9))
    assert analyse(
        table(values, groups, tank=cluster + 1), "group", variables=["x0", "x1"]
    ).design.cluster.found


def test_a_recurring_identifier_is_a_block_and_a_factor_is_not():
    random = np.random.default_rng(10)
    values, groups, block = crossed(random, [[1, 1, 1]] * 12)
    design = analyse(table(values, groups, subject=names("s", block)), "group").design
    assert (design.kind, design.block.count, design.block.found, design.cluster) == ("blocks", 12, True, None)
    values, groups, block = crossed(random, [[10, 10, 10]] * 2)
    assert analyse(table(values, groups, sex=names("s", block)), "group").design.kind == "independent"


def test_a_counter_or_a_ragged_factor_is_no_block():
    random = np.random.default_rng(10)
    values, groups, rank = crossed(random, [[1, 1, 1]] * 12)
    by_group = np.argsort(groups, kind="stable")
    data = table(values[by_group], groups[by_group])
    assert analyse({"index": rank[by_group] + 1, **data}, "group").design.block is None
    assert analyse({"subject": rank[by_group] + 1, **data}, "group").design.block.found
    values, groups, kind = crossed(random, random.integers(0, 6, (9, 3)))
    assert question_of(table(values, groups, gearbox=names("k", kind))).answers[0].options == {
        "adjust": ["gearbox"]
    }
    assert analyse(table(values, groups, patient=names("k", kind)), "group").design.block.found


def test_only_strong_evidence_is_acted_on_and_weak_is_asked_about_if_a_claim_is_lost():
    random, seen = np.random.default_rng(15), set()
    for _ in range(60):
        values, groups, cluster = nested(random, rows=(2, 8), likeness=0.4)
        values[groups == 0, 0] += 1
        data = table(values, groups, tank=names("t", cluster))
        model = np.hstack([np.eye(3)[groups], np.eye(15)[cluster][:, np.arange(15) % 5 > 0]])
        p = float(MANOVA(values, model).mv_test([("t", np.eye(15)[3:])]).results["t"]["stat"].iloc[0, 4])
        apart, together = (
            analyse(data, "group", permutations=0, **answer).claims
            for answer in ({"independent": True}, {"cluster": "tank"})
        )
        if p < 0.001:
            seen.add("design")
            assert_allclose(analyse(data, "group", permutations=0).design.cluster.p, p)
        elif p < 0.15 and apart.differ and not together.differ:
            seen.add("question")
            question = question_of(data)
            assert "the groups are not shown to differ" in question.seen
            assert [answer.options for answer in question.answers] == [
                {"cluster": "tank"},
                {"independent": True},
            ]
        elif p > 0.15 or not (apart.differ or apart.variables):
            seen.add("independent")
            assert analyse(data, "group", permutations=0).design.kind == "independent"
    assert seen == {"design", "question", "independent"}


def test_two_clusters_to_a_group_may_be_subclasses():
    values, groups, cluster = nested(np.random.default_rng(9), clusters=2, rows=(8, 8))
    data = table(values, groups, variety=names("v", cluster))
    answers = [answer.options for answer in question_of(data).answers]
    assert answers == [{"independent": True}, {"cluster": "variety"}]
    assert analyse(data, "group", cluster="variety").design.cluster.count == 6


def test_of_nested_columns_the_coarser_counts_only_if_it_has_an_effect_of_its_own():
    random = np.random.default_rng(3)
    values, groups, plot = nested(random, clusters=16, rows=(3, 3))
    columns = {"plot": names("p", plot), "site": names("s", plot // 4)}
    values[:, 0] += 20 * groups
    assert analyse(table(values, groups, **columns), "group").design.cluster.column == "plot"
    values += 2 * random.normal(size=(12, values.shape[1]))[plot // 4]
    assert analyse(table(values, groups, **columns), "group").design.cluster.column == "site"


@pytest.mark.parametrize("sexes", [("f", "m"), (1, 2)])
def test_an_uneven_category_that_explains_the_groups_draws_a_question_whose_answers_work(sexes):
    values, groups = noise(np.random.default_rng(2), [40] * 3, 3)
    is_male = np.tile(np.arange(40), 3) < np.array([4, 20, 36])[groups]
    data = table(values + 3 * is_male[:, None], groups, sex=np.array(sexes)[is_male.astype(int)])
    adjusted, as_it_is = question_of(data, variables=["x0", "x1", "x2"]).answers
    assert not analyse(data, "group", **adjusted.options).claims.differ
    assert analyse(data, "group", drop=["sex"], **as_it_is.options).claims.differ


def test_lesser_claims_that_rest_on_a_column_are_named_in_the_report():
    values, groups = noise(np.random.default_rng(2), [40] * 3, 4)
    is_male = np.tile(np.arange(40), 3) < np.array([4, 20, 36])[groups]
    values += np.column_stack([groups, groups, groups, 3 * is_male])
    result = analyse(table(values, groups, sex=names("s", is_male)), "group")
    assert [(each.column, each.lost.variables) for each in result.analysis.caveats] == [("sex", ("x3",))]
    assert "allowing for sex, the following were no longer significant: the difference in x3" in result.latex(
        "checks"
    )


def test_an_even_category_draws_none():
    values, groups = noise(np.random.default_rng(2), [40] * 3, 12)
    sex = np.arange(120) % 2
    values += 2 * sex[:, None] + groups[:, None]
    assert analyse(table(values, groups, sex=names("s", sex)), "group").design.kind == "independent"


def test_an_answer_keeps_the_design_that_was_found():
    random = np.random.default_rng(4)
    values, groups, block = crossed(random, [[1, 1, 1]] * 40)
    by_day = random.random(120) < np.array([0.1, 0.5, 0.9])[groups]
    data = table(values + 3 * by_day[:, None], groups, subject=names("s", block), light=names("l", by_day))
    assert question_of(data).answers[1].options == {"block": "subject", "independent": True}


def test_a_column_with_gaps_is_not_looked_at():
    values, groups, cluster = nested(np.random.default_rng(8))
    tanks = ["", *names("t", cluster)[1:]]
    assert analyse(table(values, groups, tank=tanks), "group").design.kind == "independent"


def test_what_is_found_never_overrules_what_was_declared():
    values, groups, cluster = nested(np.random.default_rng(8), clusters=8)
    data = table(values, groups, tank=names("t", cluster), half=names("h", np.arange(len(groups)) % 2))
    design = analyse(data, "group", block="half").design
    assert (design.block.column, design.cluster) == ("half", None)
    data = table(values, groups, tank=names("t", cluster), jar=names("j", np.arange(len(groups)) // 2))
    assert analyse(data, "group", cluster="jar").design.cluster.column == "jar"


def test_replicates_across_declared_blocks_draw_a_question():
    random, rows = np.random.default_rng(2), np.arange(120)
    values = 2 * random.normal(size=(15, 3))[rows // 8] + random.normal(size=(120, 3))
    data = table(values, rows // 40, tank=names("t", rows // 8), day=names("d", rows % 4))
    assert not analyse(data, "group", cluster="tank").claims.differ
    with pytest.raises(InputError, match='--cluster "tank" in place of --block'):
        analyse(data, "group", block="day")
    assert analyse(data, "group", block="day", independent=True).design.block.column == "day"


def test_a_group_with_one_cluster_is_refused_if_declared_and_asked_about_if_found():
    values, groups, cluster = nested(np.random.default_rng(5), clusters=8)
    data = table(values, groups, tank=names("t", np.where(groups == 1, 8, cluster)))
    with pytest.raises(InputError, match=r'"tank" has a single value in "g1"'):
        analyse(data, "group", cluster="tank")
    assert 'leave out "g1"' in str(question_of(data))


def test_a_series_is_cut_into_runs_whose_means_are_tested():
    values, groups = series(np.random.default_rng(1), 0.8)
    dates = np.array([date for day in (1, 2, 3) for date in months(25, day)])
    order = np.random.default_rng(0).permutation(75)
    data = table(values[order], groups[order], date=dates[order])
    expected = analyse(values.reshape(15, 5, 4).mean(1), repeat([5] * 3)).tests.wilks.p[0]
    for options in ({}, {"serial": "date"}):
        result = analyse(data, "group", **options)
        assert (result.design.options, result.design.cluster.count) == ({"serial": "date"}, 15)
        assert_allclose(result.tests.wilks.p[0], expected)
    assert "cut, in that order, into runs" in result.latex("methods")


def test_groups_that_share_a_trend_are_compared_within_common_runs():
    random = np.random.default_rng(1)
    values, groups = series(random, 0.8)
    values += 4 * np.tile(np.arange(25) / 5, 3)[:, None]
    dates = [date for day in (1, 2, 3) for date in months(25, day)]
    design = analyse(table(values, groups, date=dates), "group").design
    assert design.options == {"serial": "date", "block": "date"}
    assert (design.cluster.count, design.block.count) == (15, 5)


def test_days_that_every_group_shares_are_blocks():
    values, groups, day = crossed(np.random.default_rng(6), [[2, 2, 2]] * 12)
    data = table(values, groups, date=np.array(months(12))[day])
    assert analyse(data, "group").design.options == {"block": "date"}


def test_serial_needs_an_order():
    values, groups = noise(np.random.default_rng(0), [9] * 3, 2)
    data = table(values, groups, when=names("t", np.arange(27)), tank=names("t", np.arange(27) // 3))
    with pytest.raises(InputError, match='"when" does not put the rows in order'):
        analyse(data, "group", serial="when")
    with pytest.raises(InputError, match="Give one of them"):
        analyse(data, "group", serial="when", cluster="tank")


@pytest.mark.parametrize("options", [{}, {"cluster": "unit"}, {"block": "day"}, {"adjust": ["x3"]}])
def test_categories_tested_together_equal_each_as_a_covariate(options, monkeypatch):
    monkeypatch.setattr(own_effect, "_LEVELS_AT_ONCE", 8)
    random, groups = np.random.default_rng(3), repeat([40] * 3)
    levels = {f"kind{count}": random.integers(count, size=120) for count in (2, 3, 6, 4)}
    # The groups already account for one level of the last.
    levels["kind4"] = np.where(groups == 0, 0, 1 + levels["kind4"] % 3)
    values = random.normal(size=(120, 4)) + 0.7 * levels["kind3"][:, None]
    columns = levels | {"unit": np.arange(120) // 2, "day": np.arange(120) % 10}
    data = table(values, groups, **{name: names("level ", codes) for name, codes in columns.items()})
    independent = {} if options.keys() & {"cluster", "block"} else {"independent": True}
    study = analyse(data, "group", **options, **independent).analysis.inference.analysed
    categories = [units_of(study.dataset, name) for name in levels]
    one_by_one = [
        own_effect.own_effect(study, study.design, replace(study.design, category=category))
        for category in categories
    ]
    assert_allclose(list(own_effect.effects_of_categories(study, categories)), one_by_one, rtol=1e-7)
    assert min(one_by_one) < 0.05 < max(one_by_one) < 1
