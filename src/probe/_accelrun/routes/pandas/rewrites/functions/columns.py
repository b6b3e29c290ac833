"""A frame's columns as the values that pandas would hand to a function, and its results as a column."""

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from .....base.traits import is_on_gpu, kind, on_host
from .....route import Refused
from .. import sides
from ..sides import pd
from .many import Cases, Many, Objects, Operation
from .numbers import EXACT, Numbers
from .text import NOT_PRINTABLE, Text
from .times import Times

#: A column has few distinct values if each is in so many rows on average, or if there are at most so many.
ROWS_OF_A_VALUE, FEW = 10, 2_000


class Column:
    """With `as_type`, its values are NumPy's scalars of that type, as in the rows of a frame of numbers."""

    def __init__(self, column: Any, as_type: Any = None) -> None:
        self.given, self._as_type = sides.unlabelled(column), as_type
        self.is_text = sides.is_text(self.given)
        is_known = isinstance(column.dtype, np.dtype) or kind(column.dtype) in ("category", "zoned")
        if not (self.is_text or is_known) or getattr(column.dtype, "kind", "") == "c":
            raise Refused(f"its data has the type {column.dtype}")

    @functools.cached_property
    def data(self) -> Any:
        """Only text is worked on where it lies."""
        data = self.given if self.is_text else on_host(self.given)
        return data if self._as_type is None else data.astype(self._as_type)

    @functools.cached_property
    def distinct(self) -> tuple[Any, list[Any]]:
        """Each row's code, on either side, and the value of each code."""
        codes, values = sides.distinct(self.given if self._as_type is None else self.data)
        return codes, values.astype(object).tolist() if self._as_type is None else list(values.to_numpy())

    @functools.cached_property
    def has_few_values(self) -> bool:
        return bool(self.given.nunique() <= max(len(self.given) // ROWS_OF_A_VALUE, FEW))

    @functools.cached_property
    def objects(self) -> Objects:
        codes, values = self.distinct
        return Objects(values, sides.codes_on_host(codes, len(values)))

    def values(self, cases: Cases) -> Any:
        """Those of the current cases. The rows that no rule is for take a path of their own."""
        if self._whole is None:
            return self.objects
        whole, is_odd = self._whole
        if is_odd is None or not cases.truth(Numbers(is_odd)):
            return whole
        odd = Column(self.data.take(cases.positions))
        return cases.made(odd.objects)

    @functools.cached_property
    def _whole(self) -> tuple[Many, Any] | None:
        data, dtype = self.data, self.data.dtype
        if self.is_text:
            has_methods = is_on_gpu(data) or getattr(dtype, "storage", None) == "pyarrow"
            if not has_methods or self.has_few_values:
                return None
            return Text(data), on_host(data.fillna("\n").str.contains(NOT_PRINTABLE)).to_numpy(bool)
        if kind(dtype) in ("time", "zoned", "span"):
            return Times(pd.Index(data)), data.isna().to_numpy()
        if dtype.kind not in "biuf" or self._as_type not in (None, "int64", "float64", "bool"):
            return None
        values = data.to_numpy("float64" if dtype.kind == "f" else None)
        if dtype.kind in "iu" and max(int(values.max()), -int(values.min())) >= EXACT:
            return None
        return Numbers(values, self._as_type is not None), None


class Rows(Many):
    """A frame's rows. Only their columns are read, each when it is first asked for."""

    def __init__(self, column: Callable[[Any], Column]) -> None:
        self._column = column

    def take(self, is_kept: Any) -> "Rows":
        return Rows(self._column)

    def operate(self, cases: Cases, operation: Operation) -> Any:
        if operation.function not in (getattr, operator.getitem) or type(operation.args[1]) is not str:
            return NotImplemented
        return cases.current(self._column(operation.args[1]).values(cases))


def assembled(paths: list[tuple[Any, Any]], infer: Callable[[list[Any]], Any], beside: Any) -> Any:
    """The column of what each path's cases return. `infer` makes a column of values as pandas would."""
    paths = [(at, each if hasattr(each, "example") else as_objects(each, len(at))) for at, each in paths]
    listed = [[each.example()] if hasattr(each, "example") else each.values for _, each in paths]
    typed = infer([value for values in listed for value in values])
    is_text = sides.is_text(typed)
    if typed.dtype == object and not is_text and any(hasattr(each, "example") for _, each in paths):
        return assembled([(at, each.objects()) for at, each in paths], infer, beside)
    parts, codes, start, pooled = [], np.empty(sum(len(at) for at, _ in paths), "intp"), 0, 0
    for (at, each), values in zip(paths, listed, strict=True):
        part = (
            _whole_part(each, typed.dtype)
            if hasattr(each, "example")
            else typed.iloc[start : start + len(values)]
        )
        codes[at] = pooled + (each.numbered() if type(each) is Objects else np.arange(len(at)))
        parts.append(part)
        start, pooled = start + len(values), pooled + len(part)
    if any(map(is_on_gpu, parts)):
        parts = [part if is_on_gpu(part) else _as_text_beside(part, beside) for part in parts]
    if len(parts) == 1 and type(paths[0][1]) is not Objects:
        return parts[0]
    pool = sides.library_of(parts[0]).concat(parts, ignore_index=True)
    return sides.spread(pool, codes, beside if is_text else None)


def as_objects(value: Any, count: int) -> Objects:
    found = value.objects() if isinstance(value, Many) else Objects([value], np.zeros(count, "intp"))
    if not found.is_fixed():
        raise Refused("your function returns an object that can be changed, which rows must not share")
    return found


def _whole_part(value: Any, dtype: Any) -> Any:
    if isinstance(value, Text):
        return value.column if value.column.dtype == dtype else value.column.astype(dtype)
    return pd.Series(value.array if isinstance(value, Numbers) else value.index).astype(dtype)


def _as_text_beside(part: Any, other: Any) -> Any:
    """A part that is all gaps is text too."""
    padded = pd.concat([pd.Series([""], dtype=part.dtype), part], ignore_index=True)
    return sides.beside(padded, other).iloc[1:]
