"""The base of Regressor: scikit-learn's own classes if it is installed, and else stand-ins."""
from __future__ import annotations

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import numpy as np

__all__ = ["Estimator", "NotFittedError"]

if TYPE_CHECKING or find_spec("sklearn") is None:

    class NotFittedError(ValueError, AttributeError):
        """An estimator was used before fit()."""

    class Estimator:
        def score(self: Any, X: Any, y: Any) -> float:
            """R², as a mean over the targets."""
            predicted = self.predict(X)
            measured = np.asarray(y, dtype=np.float64).reshape(predicted.shape)
            errors = np.mean((measured - predicted) ** 2, axis=0)
            return float(np.mean(1 - errors / measured.var(axis=0)))

else:
    from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin
    from sklearn.exceptions import NotFittedError

    class Estimator(MultiOutputMixin, RegressorMixin, BaseEstimator):
        """A regressor of one target or several."""
