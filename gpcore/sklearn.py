"""The automatic fit as scikit-learn estimators. It needs the extra `gpcore[sklearn]`."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, clone, is_regressor
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import check_is_fitted, validate_data

from gpcore.analysis.data.dataset import as_names, varies
from gpcore.analysis.search.fitting import fit
from gpcore.arrays import Array
from gpcore.errors import InputError
from gpcore.kernels import Kernel
from gpcore.likelihoods import Bernoulli, Likelihood
from gpcore.tables import column_kind
from gpcore.tables.table import unique_names


class _Estimator(BaseEstimator):
    kernel: Kernel | None
    subject: str | None
    groups: str | Sequence[str] | None

    def _inputs(self, X: Any, reset: bool) -> pd.DataFrame:
        """A DataFrame with text or dates stays as it is. Anything else must be finite numbers."""
        is_mixed = isinstance(X, pd.DataFrame) and any(
            column_kind(c) != "number" for _, c in X.items()
        )
        if is_mixed:
            frame = validate_data(self, X, reset=reset, skip_check_array=True).reset_index(
                drop=True
            )
            if frame.isna().any(axis=None):
                raise InputError(
                    "X holds missing values (NaN). Impute them, or leave those rows out."
                )
        else:
            frame = pd.DataFrame(validate_data(self, X, reset=reset, ensure_min_samples=1 + reset))
        names = getattr(self, "feature_names_in_", [f"x{i}" for i in range(frame.shape[1])])
        return frame.set_axis(list(names), axis=1)

    def _fit(self, frame: pd.DataFrame, y: Array, likelihood: Likelihood | str | None) -> Self:
        """A column that a fold leaves constant says nothing, and is passed over."""
        x = [name for name in frame if name != self.subject and varies(frame[name])]
        groups = None if self.groups is None else [n for n in as_names(self.groups) if n in x]
        target = unique_names([*frame, "target"])[-1]
        self.fit_ = fit(
            frame.assign(**{target: y}),
            x,
            target,
            self.kernel,
            likelihood=likelihood,
            subject=self.subject,
            groups=groups,
        )
        return self

    def _predicted(self, X: Any) -> pd.DataFrame:
        check_is_fitted(self)
        return self.fit_.predict(self._inputs(X, reset=False))

    def _target(self, y: ArrayLike, rows: pd.DataFrame) -> np.ndarray:
        checked = validate_data(
            clone(self), np.zeros((len(rows), 1)), y, y_numeric=is_regressor(self)
        )
        return checked[1]


class GPRegressor(RegressorMixin, _Estimator):
    """`gp.fit`, whose result becomes `fit_`. X may hold text and dates, if it is a DataFrame.

    The arguments are those of `gp.fit`; `subject` and `groups` name columns of X.
    """

    def __init__(
        self,
        kernel: Kernel | None = None,
        likelihood: Likelihood | str | None = None,
        subject: str | None = None,
        groups: str | Sequence[str] | None = None,
    ) -> None:
        self.kernel, self.likelihood, self.subject, self.groups = (
            kernel,
            likelihood,
            subject,
            groups,
        )

    def fit(self, X: Any, y: ArrayLike) -> Self:
        frame = self._inputs(X, reset=True)
        return self._fit(frame, self._target(y, frame).astype(float), self.likelihood)

    def predict(self, X: Any, return_std: bool = False) -> Any:
        """The average of y at each row; with `return_std`, also the sd of a new reading there."""
        found = self._predicted(X)
        mean, std = found["mean"].to_numpy(), found["observed_std"].to_numpy()
        return (mean, std) if return_std else mean


class GPClassifier(ClassifierMixin, _Estimator):
    """As `GPRegressor`, for two classes."""

    def __init__(
        self,
        kernel: Kernel | None = None,
        subject: str | None = None,
        groups: str | Sequence[str] | None = None,
    ) -> None:
        self.kernel, self.subject, self.groups = kernel, subject, groups

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def fit(self, X: Any, y: ArrayLike) -> Self:
        frame = self._inputs(X, reset=True)
        check_classification_targets(labels := self._target(y, frame))
        if (kind := type_of_target(labels)) != "binary":
            raise InputError(f"Only binary classification is supported. The target is {kind}.")
        self.classes_, outcomes = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise InputError("The target has one class, and a classifier needs two.")
        return self._fit(frame, outcomes.astype(float), Bernoulli())

    def predict_proba(self, X: Any, return_std: bool = False) -> Any:
        """The chance of each of `classes_`; with `return_std`, also the sd of that chance."""
        found = self._predicted(X)
        chances = np.column_stack([1 - found["mean"], found["mean"]])
        return (chances, found["std"].to_numpy()) if return_std else chances

    def predict(self, X: Any) -> np.ndarray:
        likelier = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likelier]
