"""Any kind of model as a scikit-learn estimator. Some messages keep the words that scikit-learn's
own checks look for."""
from __future__ import annotations

from collections.abc import Sequence
from inspect import Parameter, Signature
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ._catalogue import option_names
from ._cells import as_cells, gaps_in, is_pandas
from ._columns import Column, as_matrix, columns_of, has_names
from ._errors import DataError, OptionError, warn
from ._sklearn import Estimator, NotFittedError
from ._verbs import fit_quietly

OPTIONS = sorted(option_names("fit") | {"categorical", "space"})


class Regressor(Estimator):
    """A scikit-learn regressor, which also works without scikit-learn.

    It takes the kind and the options of amsurrogate.fit(), and any of them can be searched over.
    Every column of X is a factor, and may hold labels. Once fitted, `model_` is the Model.
    """

    __module__ = "amsurrogate"

    def __init__(self, kind: str = "auto", **options: Any) -> None:
        # Only options that are set become attributes, as scikit-learn goes by which there are.
        self.kind = kind
        vars(self).update({name: value for name, value in options.items() if value is not None})

    @property
    def transform(self) -> NoReturn:
        """Hides the option of this name, which would make scikit-learn see a transformer."""
        raise AttributeError("a Regressor does not transform; get_params() has that option")

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The kind and every option, with None for one that is left to its default."""
        given = {name: value for name, value in vars(self).items() if name == name.strip("_")}
        return {**dict.fromkeys(OPTIONS), **given}

    def set_params(self, **params: Any) -> Regressor:
        """Sets the kind or options, which fit() checks. None restores an option's default."""
        vars(self).update(params)
        return self

    def fit(self, X: Any, y: Any) -> Regressor:
        """Fits a row of y to each row of X, in order. y has one column or several."""
        options = self.get_params()
        if "factors" in options or "targets" in options:
            raise OptionError("X holds the factors and y the targets, so leave those options out")
        factors = _factor_columns(X)
        targets = _target_columns(y, [column.name for column in factors])
        _check_sizes(factors, targets)
        options["factors"] = f"#1:#{len(factors)}"
        options["targets"] = f"#{len(factors) + 1}:#{len(factors) + len(targets)}"
        self.model_, summary = fit_quietly([*factors, *targets], options.pop("kind"), options)
        self.n_features_in_ = len(factors)
        self._is_flat = np.asarray(y).ndim == 1
        vars(self).pop("feature_names_in_", None)
        if _has_text_names(X):
            self.feature_names_in_ = np.array(self.model_.factors, dtype=object)
        # Those of undefined metrics concern a table that is not shown here.
        warn(w for w in summary.warnings if not w.code.endswith("_undefined"))
        return self

    def predict(self, X: Any) -> NDArray[np.float64]:
        """Predictions, shaped as y was. For intervals and flags, use model_.predict(X)."""
        if not hasattr(self, "model_"):
            raise NotFittedError("this Regressor is not fitted yet; call fit(X, y) first")
        columns = _factor_columns(X)
        if not (_has_text_names(X) and hasattr(self, "feature_names_in_")):
            columns = self._named_in_order(columns)
        y = self.model_.evaluate(columns, threads=self.get_params()["threads"])
        return y[:, 0] if self._is_flat else y

    def _named_in_order(self, columns: list[Column]) -> list[Column]:
        if len(columns) != self.n_features_in_:
            raise DataError(
                f"X has {len(columns)} features, but Regressor is expecting "
                f"{self.n_features_in_} features as input"
            )
        return [column._replace(name=name) for column, name in zip(columns, self.model_.factors)]


def _spell_out_options(init: Any) -> None:
    """scikit-learn learns an estimator's parameters from its signature."""
    signature = Signature.from_callable(init)
    *named, _ = signature.parameters.values()
    options = [Parameter(name, Parameter.KEYWORD_ONLY, default=None) for name in OPTIONS]
    init.__signature__ = signature.replace(parameters=named + options)


_spell_out_options(Regressor.__init__)


def _has_text_names(X: Any) -> bool:
    return has_names(X) and all(isinstance(name, str) for name in getattr(X, "columns", ()))


def _complete(columns: list[Column], owner: str) -> list[Column]:
    """The library would leave out a row with a gap, but here each row must count."""
    for name, cells, _ in columns:
        gaps = np.flatnonzero(gaps_in(cells))
        if gaps.size:
            raise DataError(
                f"{owner} has NaN or a gap in row {gaps[0] + 1}, column '{name}'; "
                "fill it in, or drop the row"
            )
    return columns


def _without_index(data: Any) -> Any:
    return data.reset_index(drop=True) if is_pandas(data, "DataFrame") else data


def _factor_columns(X: Any) -> list[Column]:
    if not has_names(X) or is_pandas(X, "Series"):
        X = as_matrix(X)
        if X.shape[1] == 0:
            raise DataError(
                f"X has 0 feature(s) (shape={X.shape}) while a minimum of 1 is required."
            )
    columns = columns_of(_without_index(X))
    if not _has_text_names(X):
        columns = [column._replace(name=f"x{j}") for j, column in enumerate(columns)]
    return _complete(columns, "X")


def _target_columns(y: Any, taken: Sequence[str]) -> list[Column]:
    if y is None:
        raise DataError("Regressor requires y to be passed, but the target y is None")
    values = np.asarray(y)
    values = as_matrix(values[:, None] if values.ndim == 1 else values)
    if values.dtype == bool:
        values = values.astype(np.float64)
    count = values.shape[1]
    names = list(getattr(y, "columns", [getattr(y, "name", None)]))
    if len(names) != count or not all(isinstance(name, str) for name in names):
        names = ["y"] if count == 1 else [f"y{t}" for t in range(count)]
    for t in range(count):
        while names[t] in taken:
            names[t] += "_"
    columns = [Column(name, as_cells(values[:, t], name)) for t, name in enumerate(names)]
    return _complete(columns, "y")


def _check_sizes(factors: list[Column], targets: list[Column]) -> None:
    if not factors or not targets:
        raise DataError("X and y must each have a column")
    rows, results = len(factors[0].cells), len(targets[0].cells)
    if rows != results:
        raise DataError(f"X has {rows} rows, but y has {results}; give a result for each row")
    if rows == 1:
        raise DataError("X has 1 sample, which is too few for a model")
