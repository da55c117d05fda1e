"""The model as a scikit-learn classifier and transformer."""

from collections.abc import Mapping
from typing import Any, Literal, Self, Unpack

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ..analysis.fitting import fit_rows
from ..common.arrays import Floats
from ..errors import InputError
from ..options import AnalysisOptions, validate
from ..prepare.rows import Rows
from .analysing import analyse
from .keywords import AnalyseKeywords
from .result import Result


class DiscriminantAnalysis(ClassifierMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Descriptive discriminant analysis, whose parameters are the options of analyse with those names.

    fit finds the axes and the rule, and tests nothing. result() then gives the whole analysis.
    """

    def __init__(
        self,
        *,
        rule: Literal["linear", "quadratic"] = "linear",
        priors: Literal["proportional", "equal"] | Mapping[Any, float] = "proportional",
        shrink: Literal["auto"] | float | None = None,
        components: int | None = None,
        select: Literal["forward"] | None = None,
        scaling: Literal["total", "within"] = "total",
    ) -> None:
        self.rule, self.priors, self.shrink = rule, priors, shrink
        self.components, self.select, self.scaling = components, select, scaling

    def fit(self, X: Any, y: Any) -> Self:
        values, labels = validate_data(self, X, y, dtype=np.float64, ensure_min_samples=2)
        # Integers are always classes, and the check is a third of a small fit.
        if labels.dtype.kind not in "iub":
            check_classification_targets(labels)
        self.classes_, groups = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise InputError("y has only one class. Give rows of two or more.")
        options, groups_named = validate(AnalysisOptions, self._options()), tuple(map(str, self.classes_))
        # Otherwise numpy would copy the whole of it each time that it takes a group's rows.
        rows = Rows.of(np.ascontiguousarray(values.T), groups)
        self.model_ = fit_rows(rows, groups_named, self._names(), options)
        self.eigenvalues_, self.correlations_ = self.model_.axes.eigenvalues, self.model_.axes.correlations
        self._training = X, y
        return self

    def transform(self, X: Any) -> Floats:
        """The coordinates on the axes."""
        rows = self._rows(X)
        coordinates = self.model_.place(rows).coordinates.T
        return coordinates * self.model_.axes.within_scale if self.scaling == "within" else coordinates

    def predict(self, X: Any) -> Any:
        distances = self._distances(X)
        return self.classes_[self.model_.rule.allocate(distances)]

    def predict_proba(self, X: Any) -> Floats:
        distances = self._distances(X)
        return self.model_.rule.posteriors(distances).T

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        check_is_fitted(self)
        if input_features is not None and len(input_features) != self.n_features_in_:
            raise InputError(f"input_features should have length equal to {self.n_features_in_}.")
        return np.array([f"axis_{k + 1}" for k in range(len(self.eigenvalues_))], object)

    def result(self, **options: Unpack[AnalyseKeywords]) -> Result:
        """The whole analysis of the rows that were fitted, for write_report, with further options."""
        check_is_fitted(self)
        table, groups = self._training
        if not hasattr(table, "columns"):
            table = np.asarray(table)
        # Every column was fitted, whatever its name suggests.
        chosen: dict[str, Any] = {
            "variables": list(map(str, getattr(table, "columns", ())))
        } | self._options()
        chosen.update(options)
        return analyse(table, np.ravel(groups), **chosen)

    def _options(self) -> dict[str, Any]:
        options: dict[str, Any] = self.get_params()
        if isinstance(self.priors, Mapping):
            options["priors"] = {str(label): prior for label, prior in self.priors.items()}
        return options

    def _names(self) -> list[str]:
        return list(getattr(self, "feature_names_in_", (f"V{j + 1}" for j in range(self.n_features_in_))))

    def _rows(self, X: Any) -> Rows:
        check_is_fitted(self)
        values = validate_data(self, X, dtype=np.float64, reset=False)
        return Rows.of(values.T, np.zeros(len(values), int))

    def _distances(self, X: Any) -> Floats:
        rows = self._rows(X)
        return self.model_.rule.distances(self.model_.whitened(rows))
