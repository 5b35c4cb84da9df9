"""One column of Python values, as numbers or as labels."""
from __future__ import annotations

import datetime
import decimal
import enum
import math
import numbers
import sys
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import DataError

# Either float64 with NaN for a gap, or objects: str, with None for a gap.
Cells = NDArray[Any]


def is_pandas(value: object, *classes: str) -> bool:
    """Tests for a class of pandas, without importing it."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and any(isinstance(value, getattr(pandas, name)) for name in classes)


def is_scalar(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim == 0
    return isinstance(value, (str, bytes)) or not isinstance(value, (Collection, Iterator))


def has_labels(cells: Cells) -> bool:
    return bool(cells.dtype == object)


def gaps_in(cells: Cells) -> NDArray[np.bool_]:
    gaps = [cell is None for cell in cells] if has_labels(cells) else np.isnan(cells)
    return np.asarray(gaps, dtype=bool)


def number_text(number: float) -> str:
    return repr(float(number)).removesuffix(".0")


def as_number(value: Any) -> float:
    """By way of the digits, so that a float32 0.1 is the setting 0.1 and not 0.10000000149."""
    return float(str(value) if isinstance(value, np.floating) else value)


def as_cells(values: Any, name: str) -> Cells:
    """A copy of a column. `name` is for messages."""
    array = _as_array(values, name)
    if array.ndim != 1:
        raise DataError(f"column '{name}' has the shape {array.shape}; give one value for each row")
    if array.dtype.kind in "iuf" and not isinstance(array, np.ma.MaskedArray):
        return _widened(np.asarray(array))
    cells = [_as_cell(value, row, name) for row, value in enumerate(array)]
    if not any(isinstance(cell, str) for cell in cells):
        return np.array(cells, dtype=np.float64)
    labels = [number_text(cell) if isinstance(cell, float) else cell for cell in cells]
    return np.array(labels, dtype=object)


def _as_array(values: Any, name: str) -> NDArray[Any]:
    if isinstance(values, np.ndarray):
        return np.atleast_1d(values)
    if isinstance(values, (dict, set, frozenset)):
        raise TypeError(f"column '{name}' is a {type(values).__name__}; give its values as a list")
    if isinstance(getattr(values, "dtype", None), np.dtype):
        return _as_array(np.asarray(values), name)
    # NumPy would find a common type, and so turn True into 1 and NaN into "nan".
    return np.fromiter([values] if is_scalar(values) else values, dtype=object)


def _widened(array: NDArray[Any]) -> Cells:
    """as_number(), for a whole array."""
    is_narrow = array.dtype.kind == "f" and array.dtype.itemsize < 8
    return (array.astype(str) if is_narrow else array).astype(np.float64)


def _is_gap(value: object) -> bool:
    if isinstance(value, (np.datetime64, np.timedelta64)):
        return bool(np.isnat(value))
    pandas = sys.modules.get("pandas")
    is_pandas_gap = pandas is not None and (value is pandas.NA or value is pandas.NaT)
    return value is None or value is np.ma.masked or is_pandas_gap


def _as_cell(value: Any, row: int, name: str) -> float | str | None:
    if isinstance(value, enum.Enum):
        value = value.value
    if isinstance(value, (str, bool, np.bool_)):
        return str(value) or None
    if _is_gap(value):
        return None
    if isinstance(value, (datetime.timedelta, np.timedelta64)):
        raise DataError(
            f"row {row + 1}, column '{name}' is a duration; give it as a number, "
            "as total_seconds() does"
        )
    if isinstance(value, (numbers.Real, decimal.Decimal)):
        number = as_number(value)
        return None if math.isnan(number) else number
    return _as_label(value, f"row {row + 1}, column '{name}'")


def _as_label(value: Any, place: str) -> str:
    if isinstance(value, np.datetime64):
        return str(np.datetime_as_string(value, unit="auto"))
    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    if is_pandas(value, "Interval", "Period"):
        return str(value)
    if isinstance(value, numbers.Complex):
        raise DataError(f"Complex data not supported: {place} is {value}; give a real number")
    raise TypeError(
        f"{place} holds a {type(value).__name__}, but each cell of the argument must be a string "
        "or a number"
    )
