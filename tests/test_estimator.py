import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PowerTransformer
from sklearn.utils.estimator_checks import parametrize_with_checks

import addreport
from addreport import DiscriminantAnalysis

X, Y = load_wine(return_X_y=True, as_frame=True)


@parametrize_with_checks([DiscriminantAnalysis(), DiscriminantAnalysis(shrink="auto")])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"scaling": "within", "priors": {0: 0.6, 1: 0.2, 2: 0.2}},
        {"rule": "quadratic", "components": 4},
        {"shrink": "auto"},
        {"select": "forward"},
    ],
)
def test_the_estimator_and_its_result_are_one_model(options):
    fitted = DiscriminantAnalysis(**options).fit(X, Y)
    result = fitted.result()
    assert_allclose(fitted.transform(X), result.individual_coordinates, atol=1e-9)
    assert_allclose(fitted.predict_proba(X), result.predict(X).posteriors, atol=1e-9)
    assert_array_equal(fitted.predict(X), result.predict(X).groups)


def test_it_works_in_a_pipeline_and_leads_to_the_report(tmp_path):
    theirs = cross_val_score(LinearDiscriminantAnalysis(), X, Y)
    assert_allclose(cross_val_score(DiscriminantAnalysis(), X, Y), theirs, atol=0.03)
    pipeline = make_pipeline(PowerTransformer(), DiscriminantAnalysis()).set_output(transform="pandas")
    best = GridSearchCV(pipeline, {"discriminantanalysis__components": [1, 6]}).fit(X, Y).best_estimator_
    assert best[-1].components == 6
    assert list(best.transform(X).columns) == ["axis_1", "axis_2"]
    result = best[-1].result(permutations=0)
    assert result.variables == tuple(X.columns)
    assert tmp_path / "report.tex" in addreport.write_report(result, tmp_path)


def test_a_wide_table_is_shrunk_unasked():
    values, groups = np.random.default_rng(0).normal(size=(20, 90)), np.arange(20) % 2
    assert_allclose(
        DiscriminantAnalysis().fit(values, groups).eigenvalues_, addreport.analyze(values, groups).eigenvalues
    )
