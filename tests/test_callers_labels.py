"""A table in memory gets its own classes and its own index back."""

import enum

import numpy as np
import pandas as pd
import polars as pl
import pytest

from addreport import InputError, analyse, write_report


class Kind(enum.Enum):
    WILD, TAME, FERAL = range(3)


def birds(classes=(10, 2, 7)):
    rng = np.random.default_rng(3)
    codes = np.arange(210) % 3
    values = rng.normal(size=(210, 3)) + 9 * np.eye(3)[codes]
    return pd.DataFrame(values, columns=["bill", "wing", "tail"]).assign(kind=[classes[k] for k in codes])


@pytest.mark.parametrize("classes", [(10, 2, 7), (0.5, 1.0, 2.0), (True, False, True), tuple(Kind), "abc"])
def test_predictions_are_the_callers_classes(classes):
    frame = birds(classes)
    values, kinds = frame.drop(columns="kind"), frame["kind"]
    for result in (analyse(frame, "kind"), analyse(values, kinds), analyse(values.to_numpy(), list(kinds))):
        predicted = result.predict(values.to_numpy()).groups
        assert list(predicted) == list(kinds)
        assert {type(each) for each in predicted} == {type(classes[0])}
        assert (predicted == kinds).all() and (kinds == predicted).all()


def test_scores_and_new_samples_keep_integer_classes():
    frame = pl.DataFrame(birds().to_dict("list"))
    result = analyse(frame, "kind", supplementary=frame.head(3).drop("kind"))
    assert list(result.supplementary.groups) == [10, 2, 7]
    assert (result.scores()["allocated"].head(210) == frame["kind"]).all()


def test_a_pooled_group_goes_by_its_name():
    frame = birds()
    predicted = analyse(frame, "kind", pool={"small": [2, 7]}).predict(frame.head(3)).groups
    assert list(predicted) == [10, "small", "small"]


@pytest.mark.parametrize("shuffled", [False, True])
def test_individuals_keep_the_frames_index(shuffled, tmp_path):
    frame = birds()
    frame.loc[200, "wing"] = 80
    frame.loc[3:8, "bill"] = np.nan
    frame = frame.dropna().sample(frac=1, random_state=1) if shuffled else frame.dropna()
    result = analyse(frame, "kind")
    assert result.labels == tuple(map(str, frame.index))
    assert result.table("outliers")["line"].to_list() == [200]
    assert "200" not in analyse(frame, "kind", exclude=["200"]).labels


def test_what_is_left_out_or_refused_is_named_by_its_index(tmp_path):
    frame = birds().set_axis(np.arange(210) + 1000)
    frame.loc[1004, "bill"] = np.nan
    new = pd.DataFrame({"bill": [1, np.nan], "wing": [1.0, 2], "tail": [3.0, 1]}, index=[77, 78])
    result = analyse(frame, "kind", supplementary=new)
    write_report(result, tmp_path, markdown=True)
    text = " ".join((tmp_path / "report.md").read_text(encoding="utf-8").split())
    assert "index 1004" in text and "index 78" in text
    assert result.supplementary.labels == ("77",)
    with pytest.raises(InputError, match='index 78, column "bill"'):
        result.predict(new)
