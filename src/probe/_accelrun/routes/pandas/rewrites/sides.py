"""Takes single columns between the GPU and the host. Data that is on the host already passes through."""

import datetime
import sys
from typing import Any

import numpy as np

from ....base.traits import is_on_gpu, kind, on_host, pandas_itself
from ....route import Refused

pd = pandas_itself()
#: Values of these types can't be changed, and their methods run no code of the user's.
SCALARS: tuple[type, ...] = (str, bytes, int, float, bool, type(None), type(pd.NaT), type(pd.NA))
SCALARS += (pd.Timestamp, pd.Timedelta, *set(np.sctypeDict.values()) - {np.void, np.object_})
SCALARS += (datetime.date, datetime.datetime, datetime.time, datetime.timedelta)


def unlabelled(data: Any) -> Any:
    """With its rows numbered from 0. No values are copied."""
    data = data.copy(deep=False)
    data.index = library_of(data).RangeIndex(len(data))
    return data


def library_of(data: Any) -> Any:
    """cuDF or pandas."""
    return sys.modules["cudf"] if is_on_gpu(data) else pd


def is_text(column: Any) -> bool:
    """Whether it holds text and gaps alone, and they are NaN."""
    if is_on_gpu(column) or column.dtype != object:
        return str(column.dtype) in ("str", "object")
    values = column.to_numpy()
    gaps = set(map(type, values[pd.isna(values)]))
    return gaps <= {float} and pd.api.types.infer_dtype(values) == "string"


def fits_the_gpu(column: Any) -> bool:
    if kind(column.dtype) == "category":
        return fits_the_gpu(column.cat.categories.to_series())
    return is_text(column) or (isinstance(column.dtype, np.dtype) and column.dtype.kind in "biufmM")


def beside(column: Any, other: Any) -> Any:
    """A column of the host's, on the side of `other` if it can be held there."""
    if not (is_on_gpu(other) and fits_the_gpu(column)):
        return column
    return library_of(other).from_pandas(column, nan_as_null=True if column.dtype == "object" else None)


def labelled_like(column: Any, other: Any, name: Any) -> Any:
    """A column with one value for each row of `other`, given that one's index, and on its side."""
    column = column.copy(deep=False) if is_on_gpu(column) else beside(column, other).copy(deep=False)
    column.index = other.index.copy() if is_on_gpu(column) else on_host(other.index).copy()
    column.name = name
    return column


def distinct(column: Any) -> tuple[Any, Any]:
    """Each row's number among the column's distinct values, and those values, on the host.

    The values come as they first appear, with any gap last. The GPU numbers those that it can.
    """
    if not is_numbered_by_the_gpu(column):
        column = on_host(unlabelled(column))
        if isinstance(column.dtype, np.dtype) and column.dtype.kind == "f":
            # 0.0 and -0.0 are equal, and yet a function can tell them apart.
            codes, bits = pd.factorize(column.to_numpy().view(f"i{column.dtype.itemsize}"))
            return codes, pd.Series(bits.view(column.dtype))
        if column.dtype == object and not _has_one_type(column.to_numpy()):
            raise Refused("its column holds Python objects of several types")
    codes, values = column.factorize()
    values = pd.Series(on_host(values), dtype=column.dtype)
    if not column.hasnans:
        return codes, values
    gap = on_host(column.take([int(codes.argmin())]))
    return codes, pd.concat([values, gap], ignore_index=True)


def is_numbered_by_the_gpu(column: Any) -> bool:
    if not is_on_gpu(column) or is_text(column):
        return is_on_gpu(column)
    letter = column.dtype.kind if isinstance(column.dtype, np.dtype) else "O"
    return letter in "ifM" and not column.hasnans and not (letter == "f" and (column == 0).any())


def _has_one_type(values: Any) -> bool:
    """1, 1.0 and True are equal, and so are None and NaN to `factorize`."""
    is_gap = pd.isna(values)
    kinds = set(map(type, values[~is_gap]))
    return len(set(map(type, values[is_gap]))) < 2 and kinds in ({str}, {int}, {bool}, {datetime.date}, set())


def codes_on_host(codes: Any, count: int) -> Any:
    """For what `distinct` gave, where -1 stands for the last of so many values."""
    codes = (codes.get() if hasattr(codes, "get") else codes).astype("intp", copy=False)
    return np.where(codes < 0, count - 1, codes) if len(codes) and codes.min() < 0 else codes


def spread(values: Any, codes: Any, other: Any) -> Any:
    """The value that each code stands for, on the side of `other` if they can be held there."""
    values = values if is_on_gpu(values) else beside(values, other)
    if is_on_gpu(values):
        return values.take(codes).reset_index(drop=True)
    return pd.Series(values.array.take(codes_on_host(codes, len(values))), dtype=values.dtype, copy=False)
