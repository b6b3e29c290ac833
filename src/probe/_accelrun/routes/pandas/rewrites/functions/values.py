"""`apply` and `map` of a column, and `apply` to the rows of a frame, by the first way that fits."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from .....base import interruptions
from .....base.hooks import Arguments
from .....base.traits import is_frame, is_on_gpu, on_host
from .....request import Request
from .....route import Refused, Rewritten
from .... import cores
from .. import sides
from ..sides import pd
from . import columns, harmless, interpreter, lookups, many, purity
from .columns import Column

COLUMNS, DISTINCT, CORES = "column operations", "one call for each distinct value", "calls on all cores"
ONLY_ITS_COLUMNS = "calls with only the columns that it reads"
#: So many rows are also worked out as written. That is a safety net, and not the proof.
TRIAL_ROWS = 24
#: pandas takes so many seconds to make a row, and to read a value from one.
SECONDS_OF_A_ROW = 5e-6
#: The GPU takes about so long to number rows and hand out results. If the calls take less, it has the work.
SECONDS_OF_THE_GPU = 0.02
#: A function's seconds are estimated for text of so many characters.
USUAL_LENGTH = 30
_OWN_OPTIONS = {"func", "arg", "args", "axis", "na_action"}


def extras(call: Request) -> Arguments:
    """What the function is given after the value."""
    options = {name: value for name, value in call.given.kwargs.items() if name not in _OWN_OPTIONS}
    return Arguments(tuple(call.given.kwargs.get("args", ())), options)


def seconds_each(call: Request) -> float:
    """Raises `Refused` unless the function is pure."""
    given = extras(call)
    takes_a_scalar = call.data.ndim == 1 and (call.data.dtype != object or sides.is_text(call.data))
    return purity.seconds_each(call.first, [*given.args, *given.kwargs.values()], takes_a_scalar)


def rewrite(call: Request) -> Rewritten:
    data, at = call.data, np.linspace(0, len(call.data) - 1, TRIAL_ROWS).astype("intp")
    first_rows = on_host(data.take(at))
    _check_is_plain_data(data)
    expected = _as_written(call, first_rows)
    if is_frame(data):
        labels = lookups.of_function(call.first)
        is_by_columns = labels and data.columns.is_unique and labels <= set(data.columns)
        if not is_by_columns or is_frame(expected):
            return _in_parts(call, expected)
        result, how, is_gpus = _Rows(call, first_rows.iloc[0].dtype, sorted(labels or ())).result()
    else:
        if is_frame(expected) or not all(map(harmless.is_fixed, expected)):
            return _in_parts(call, expected)
        result, how, is_gpus = _Values(call, first_rows).result()
    if not _are_equal(expected.tolist(), on_host(result.take(at)).tolist()):
        raise Refused("its result differed from pandas's on a sample")
    return Rewritten(sides.labelled_like(result, data, expected.name), how, is_gpus)


def _check_is_plain_data(data: Any) -> None:
    if not is_on_gpu(data) and not harmless.is_plain_data(data):
        raise Refused("its data holds objects whose methods may have a side effect")


def _as_written(call: Request, data: Any) -> Any:
    return getattr(data, call.method)(*call.given.args, **call.given.kwargs)


def _are_equal(expected: list[Any], found: list[Any]) -> bool:
    """A sample may get a narrower type than the whole, as whole numbers for floats."""
    pairs = zip(expected, found, strict=True)
    return all(pd.isna(ours) is True if pd.isna(theirs) is True else ours == theirs for theirs, ours in pairs)


class _Job:
    """The function's results for a column's values, or for a frame's rows."""

    def __init__(self, call: Request) -> None:
        self._call, self._extras = call, extras(call)
        self._seconds_each: float = call.noted["examined"]

    def infer(self, values: list[Any]) -> Any:
        """The column that pandas makes of these results."""
        raise NotImplementedError

    def by_columns(self, argument: Callable[[many.Cases], Any], steps: float) -> Any:
        """None if the function has no such form. Each row may take so many `steps` that have none."""
        data = self._call.data
        with interruptions.errors_ignored():
            found = interpreter.paths(self._call.first, len(data), argument, self._extras, steps * len(data))
            return columns.assembled(list(found), self.infer, data)
        return None

    def by_calls(
        self, arguments: Callable[[slice], Any], count: int, codes: Any, how: str
    ) -> tuple[Any, str]:
        function, (args, kwargs) = self._call.first, self._extras
        each = (lambda value: function(value, *args, **kwargs)) if args or kwargs else function
        if self._call.arg("na_action") == "ignore":
            each = functools.partial(_unless_a_gap, each)
        forks = cores.forks_for(count * self._seconds_each)
        parts = cores.in_forks(lambda part: _shared(map(each, arguments(part))), cores.slices(count, forks))
        typed = self.infer([value for part in parts for value in part])
        return sides.spread(typed, codes, self._call.data), how if forks == 1 else CORES


def _unless_a_gap(function: Any, value: Any) -> Any:
    return value if pd.isna(value) else function(value)


def _shared(results: Any) -> list[Any]:
    return columns.as_objects(many.Objects(list(results)), 0).values


class _Values(_Job):
    def __init__(self, call: Request, first_rows: Any) -> None:
        super().__init__(call)
        self._first_row = first_rows.iloc[:1]

    def infer(self, values: list[Any]) -> Any:
        """What pandas makes of results depends on the kind of column that they came from."""
        is_time = self._first_row.dtype.kind in "mM"
        made = pd.Series(np.arange(len(values))).map(values.__getitem__)
        return pd.Series(pd.Index(made.array, tupleize_cols=False)) if is_time else made

    def result(self) -> tuple[Any, str, bool]:
        column = Column(self._call.data)
        is_gpus = is_on_gpu(column.given)
        is_numbered = column.is_text or sides.is_numbered_by_the_gpu(column.given)
        if not (is_numbered and column.has_few_values) and self._call.arg("na_action") is None:
            result = self.by_columns(column.values, steps=0.5 if column.is_text else 1)
            if result is not None:
                return result, COLUMNS, is_gpus and column.is_text
        codes, values = column.distinct
        lengths = [len(each) for each in values[:TRIAL_ROWS] if type(each) is str]
        self._seconds_each *= max(sum(lengths) / TRIAL_ROWS / USUAL_LENGTH, 1)
        is_gpus &= is_numbered and len(values) * self._seconds_each < SECONDS_OF_THE_GPU
        return *self.by_calls(values.__getitem__, len(values), codes, DISTINCT), is_gpus


class _Rows(_Job):
    def __init__(self, call: Request, row_type: Any, labels: list[str]) -> None:
        super().__init__(call)
        is_of_numbers = isinstance(row_type, np.dtype) and row_type.kind in "biuf"
        if not (is_of_numbers or row_type == "object" or set(call.data.dtypes) == {row_type}):
            raise Refused(f"its rows have the type {row_type}")
        self._columns = {
            label: Column(call.data[label], row_type if is_of_numbers else None) for label in labels
        }

    def infer(self, values: list[Any]) -> Any:
        return pd.Series(values)

    def result(self) -> tuple[Any, str, bool]:
        rows = columns.Rows(self._columns.__getitem__)
        if (result := self.by_columns(lambda _: rows, steps=4)) is not None:
            return result, COLUMNS, False
        codes, values = many.aligned([column.objects for column in self._columns.values()])

        def arguments(part: slice) -> Any:
            return lookups.rows(list(self._columns), (each[part] for each in values))

        how = DISTINCT if len(values[0]) < len(codes) / 2 else ONLY_ITS_COLUMNS
        return *self.by_calls(arguments, len(values[0]), codes, how), False


def _in_parts(call: Request, expected: Any) -> Rewritten:
    """pandas itself works on each part. Parts of one type join to what it would make of the whole."""
    if not is_frame(expected) and not all(map(harmless.is_fixed, expected)):
        raise Refused("your function returns an object that can be changed, which rows must not share")
    seconds = call.noted["examined"] + (SECONDS_OF_A_ROW if is_frame(call.data) else 0.0)
    if (forks := cores.forks_for(seconds * len(call.data))) == 1:
        raise Refused("your function has no form in column operations, and one core is all that it can use")
    data = on_host(call.data)
    parts = cores.in_forks(lambda part: _as_written(call, data.iloc[part]), cores.slices(len(data), forks))
    result = joined(parts)
    result.index = data.index
    return Rewritten(result, CORES)


def joined(parts: list[Any]) -> Any:
    def form(part: Any) -> object:
        labels = (list(part.columns), list(part.dtypes)) if is_frame(part) else (part.name, part.dtype)
        return labels, part.index.names

    if any(form(part) != form(parts[0]) for part in parts):
        raise Refused("the type of its results differs from one part of the data to another")
    return pd.concat(parts)
