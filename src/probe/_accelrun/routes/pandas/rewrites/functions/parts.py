"""The groups that a function is given, all in one column, with each group's rows next to each other.

Floats are added in the order in which pandas adds those of one group, so the results have the same bits.
"""

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from .....base.traits import is_pandas_2
from ..sides import pd
from .many import Cases, Many, Method, Objects, Operation
from .numbers import EXACT

_OPERATORS = "add sub mul truediv eq ne lt le gt ge and_ or_ xor neg invert"
_ELEMENTWISE = (*(getattr(operator, name) for name in _OPERATORS.split()), abs, pd.isna, pd.notna)
_ELEMENTWISE_METHODS = "abs between isin isna isnull notna notnull round eq ne lt le gt ge".split()
_OF_FLOATS_ALONE = "clip fillna mask where".split()
#: pandas's own group-by gives exactly what these give for each group.
_SUMMARIES = "all any count max median min nunique".split()
_SCANS = "bfill cummax cummin diff ffill rank shift".split()
_WINDOWS = "count max mean median min std sum var".split()
_OF_NUMPY = {np.sum: "sum", np.mean: "mean", np.max: "max", np.min: "min", np.std: "std", np.var: "var"}
#: These only go through their argument, so a list of the group's values does as well.
_TAKE_ITEMS = (list, tuple, set, frozenset, sorted, sum, min, max, any, all)


class Layout:
    """Which of the frame's rows are in a column, and how many of them each group has."""

    def __init__(self, positions: Any, sizes: Any) -> None:
        self.positions, self.sizes = positions, sizes
        self.starts = np.cumsum(sizes) - sizes
        self._narrower: dict[bytes, Layout] = {}

    @functools.cached_property
    def codes(self) -> Any:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @functools.cached_property
    def places(self) -> Any:
        """Each row's number within its group."""
        return np.arange(len(self.positions)) - np.repeat(self.starts, self.sizes)

    def of_groups(self, is_kept: Any) -> "Layout":
        """Columns that had one layout go on having one."""
        if (key := is_kept.tobytes()) not in self._narrower:
            self._narrower[key] = Layout(self.positions[np.repeat(is_kept, self.sizes)], self.sizes[is_kept])
        return self._narrower[key]

    def of_rows(self, rows: Any) -> "Layout":
        """`rows` is a mask, or numbers that keep each group together."""
        return Layout(self.positions[rows], np.bincount(self.codes[rows], minlength=len(self.sizes)))

    def is_like(self, other: "Layout") -> bool:
        return self is other or np.array_equal(self.positions, other.positions)

    def sums(self, values: Any) -> Any:
        """NumPy starts a sum at 0, and then adds in pairs."""
        starts = self.starts + np.arange(len(self.sizes))
        return np.add.reduceat(np.insert(values, self.starts, 0), starts)


def _scalars(values: Any) -> Objects:
    """NumPy's scalars for numbers, as pandas's summaries give them."""
    is_numpys = isinstance(values.dtype, np.dtype) and values.dtype.kind in "biuf"
    return Objects(list(np.asarray(values)) if is_numpys else values.tolist())


class Part(Many):
    """A column of each group."""

    def __init__(self, layout: Layout, column: Any) -> None:
        self.layout, self.column = layout, column

    def take(self, is_kept: Any) -> "Part":
        rows = np.repeat(is_kept, self.layout.sizes)
        return Part(self.layout.of_groups(is_kept), self.column[rows].reset_index(drop=True))

    def of_rows(self, rows: Any) -> "Part":
        return Part(self.layout.of_rows(rows), self.column.iloc[rows].reset_index(drop=True))

    def is_fixed(self) -> bool:
        return False

    def groups(self) -> Any:
        groups = pd.Categorical.from_codes(
            self.layout.codes, pd.RangeIndex(len(self.layout.sizes)), validate=False
        )
        return self.column.groupby(groups, observed=False)

    def _lists(self) -> Objects:
        items, ends = self.column.tolist(), np.cumsum(self.layout.sizes).tolist()
        return Objects([items[start:end] for start, end in zip([0, *ends], ends, strict=False)])

    def operate(self, cases: Cases, operation: Operation) -> Any:
        function, args, kwargs = operation
        name, is_first = operation.method, args[0] is self
        if function in _ELEMENTWISE or name in _ELEMENTWISE_METHODS or _is_a_ufunc(function):
            return self._elementwise(operation) if is_first or name is None else NotImplemented
        if function in _TAKE_ITEMS or (name == "join" and not is_first):
            listed = [self._lists() if each is self else each for each in args]
            return cases.one_by_one(Operation(function, listed, kwargs))
        if not is_first:
            return NotImplemented
        if name in _OF_FLOATS_ALONE or (function in (operator.pow, operator.mod) and type(args[1]) is int):
            return self._elementwise(operation) if self.column.dtype == "float64" else NotImplemented
        if function is operator.getitem:
            return (
                self.of_rows(mask) if (mask := mask_of(args[1], self.layout)) is not None else NotImplemented
            )
        if function is np.average and kwargs.keys() == {"weights"} and not args[1:]:
            return self._average(kwargs["weights"])
        if any(isinstance(each, Many) for each in (*args[1:], *kwargs.values())):
            return NotImplemented
        if function is len or operation.attribute in ("size", "shape", "empty"):
            return of_sizes(self.layout, operation.attribute)
        if operation.attribute in ("iloc", "iat"):
            return _ByPosition(self)
        if function in _OF_NUMPY and not args[1:]:
            name = _OF_NUMPY[function]
            kwargs = {"ddof": 0, **kwargs} if name in ("std", "var") else kwargs
        return self._method(name, args[1:], kwargs) if name else NotImplemented

    def _elementwise(self, operation: Operation) -> Any:
        def widened(value: Any) -> Any:
            if isinstance(value, Part):
                return value.column if value.layout.is_like(self.layout) else NotImplemented
            if not isinstance(value, Many):
                return NotImplemented if hasattr(value, "shape") and np.ndim(value) else value
            found = value.objects()
            each = pd.Series(found.values).take(found.numbered())
            # A narrower column would keep its type beside a scalar, and not beside a column.
            is_same = each.dtype != object and len(set(map(type, found.values)) - {type(pd.NaT)}) == 1
            is_wide = getattr(self.column.dtype, "itemsize", 8) == 8 or each.dtype == self.column.dtype
            return (
                each.repeat(self.layout.sizes).reset_index(drop=True)
                if is_same and is_wide
                else NotImplemented
            )

        # pandas puts two bounds in order only if they are scalars.
        has_two_bounds = operation.method == "clip" and len(operation.args) + len(operation.kwargs) > 2
        is_of_constants = has_two_bounds or operation.method in ("isin", "round")
        args, kwargs = [*map(widened, operation.args)], {k: widened(v) for k, v in operation.kwargs.items()}
        given = [*args, *kwargs.values()]
        if any(each is NotImplemented for each in given) or kwargs.keys() & {"limit", "method", "axis"}:
            return NotImplemented
        if is_of_constants and any(isinstance(each, pd.Series) for each in given[1:]):
            return NotImplemented
        result = operation.function(*args, **kwargs)
        is_kept = operation.method not in _OF_FLOATS_ALONE or result.dtype == "float64"
        return Part(self.layout, result) if is_kept else NotImplemented

    def _method(self, name: str, args: list[Any], kwargs: dict[str, Any]) -> Any:
        kind, is_plain = self.column.dtype.kind, not args and not kwargs
        if name in ("tolist", "to_list"):
            return self._lists()
        if name == "dropna" and is_plain:
            return self.of_rows(self.column.notna().to_numpy())
        if name in ("head", "tail", "nlargest", "nsmallest") and not kwargs and len(args) < 2:
            rows = chosen_rows(self.layout, name, args[0] if args else 5, self.column)
            return NotImplemented if rows is None else self.of_rows(rows)
        if (
            name == "astype"
            and args[:1]
            and args[0] in (int, float, bool, "int64", "float64")
            and kind in "biuf"
        ):
            return Part(self.layout, self.column.astype(args[0]))
        if name in ("rolling", "expanding") and kind in "biuf":
            return _Window.of(self, name, args, kwargs)
        if not self.layout.sizes.all() and name not in ("count", "sum", "mean", "nunique"):
            return NotImplemented
        if name in _SUMMARIES and is_plain and self._has_summary(name):
            summary = getattr(self.groups(), name)()
            # NumPy's median is a mean, and so never -0.0.
            summary = summary + 0.0 if name == "median" else summary
            return Objects(summary.tolist()) if name == "nunique" else _scalars(summary)
        if (
            name in _SCANS
            and self._has_scan(name)
            and kwargs.keys() <= {"periods", "ascending", "method", "pct"}
        ):
            return Part(self.layout, getattr(self.groups(), name)(*args, **kwargs))
        if kind not in "bif" or not isinstance(self.column.dtype, np.dtype):
            return NotImplemented
        return self._of_numbers(name, args, kwargs)

    def _has_summary(self, name: str) -> bool:
        dtype = self.column.dtype
        if name in ("count", "nunique"):
            return True
        if name in ("any", "all"):
            return bool(dtype == "bool")
        return dtype in ("float64", "int64") if name == "median" else dtype.kind in "biufmM"

    def _has_scan(self, name: str) -> bool:
        dtype = self.column.dtype
        return dtype in ("float64", "int64") or (dtype.kind in "mM" and name != "rank")

    def _of_numbers(self, name: str, args: list[Any], kwargs: dict[str, Any]) -> Any:
        layout, values = self.layout, self.column.to_numpy()
        is_float = values.dtype.kind == "f"
        if values.dtype == "float16" or (not is_float and abs(values.astype("float64")).sum() >= EXACT):
            return NotImplemented
        is_gap = np.isnan(values) if is_float else np.zeros(len(values), bool)
        filled = np.where(is_gap, 0, values) if is_float else values.astype("int64")
        if name == "cumsum" and not args and not kwargs and values.dtype in ("float64", "int64", "bool"):
            running = np.concatenate([*map(np.cumsum, np.split(filled, layout.starts[1:]))])
            return Part(layout, pd.Series(running).mask(is_gap))
        if name == "sum" and not args and not kwargs:
            return _scalars(layout.sums(filled))
        counts = (layout.sizes - layout.sums(is_gap.astype("int64"))).astype(
            values.dtype if is_float else "f8"
        )
        with np.errstate(invalid="ignore", divide="ignore"):
            means = layout.sums(filled) / counts
            if name == "mean" and not args and not kwargs:
                return _scalars(means)
            if values.dtype == "float32" or args[1:]:
                return NotImplemented
            if name in ("std", "var") and not args and kwargs.keys() <= {"ddof"}:
                squares = np.where(is_gap, 0, (np.repeat(means, layout.sizes) - filled) ** 2)
                freedom = counts - kwargs.get("ddof", 1)
                variances = layout.sums(squares) / np.where(freedom > 0, freedom, np.nan)
                return _scalars(variances if name == "var" else np.sqrt(variances))
        share = args[0] if args else kwargs.get("q", 0.5)
        if (
            name == "quantile"
            and kwargs.keys() <= {"q"}
            and type(share) is float
            and values.dtype in ("float64", "int64")
        ):
            return _scalars(self._quantiles(share * 100 / 100 if is_pandas_2() else share, counts))
        return NotImplemented

    def _quantiles(self, share: float, counts: Any) -> Any:
        """NumPy goes from the nearer of the two neighbours."""
        low, high = (
            self.groups().quantile(share, interpolation=each).to_numpy("f8") for each in ("lower", "higher")
        )
        way = (counts - 1) * share % 1
        return np.where(way < 0.5, low + (high - low) * way, high - (high - low) * (1 - way))

    def _average(self, weights: Any) -> Any:
        if not (
            isinstance(weights, Part) and weights.layout.is_like(self.layout) and self.layout.sizes.all()
        ):
            return NotImplemented
        if {self.column.dtype.name, weights.column.dtype.name} - {"float64", "int64"}:
            return NotImplemented
        values, shares = self.column.to_numpy("float64"), weights.column.to_numpy("float64")
        totals = self.layout.sums(shares)
        return _scalars(self.layout.sums(values * shares) / totals) if totals.all() else NotImplemented


def _is_a_ufunc(function: Any) -> bool:
    return isinstance(function, np.ufunc) and function.nout == 1 and function.signature is None


def mask_of(value: Any, layout: Layout) -> Any:
    is_a_mask = isinstance(value, Part) and value.column.dtype == "bool" and value.layout.is_like(layout)
    return value.column.to_numpy() if is_a_mask else None


def of_sizes(layout: Layout, attribute: str | None) -> Objects:
    sizes = layout.sizes.tolist()
    return Objects(
        [(size,) if attribute == "shape" else not size if attribute == "empty" else size for size in sizes]
    )


def chosen_rows(layout: Layout, method: str, count: Any, key: Any) -> Any:
    """For `head`, `tail`, `nlargest` and `nsmallest`. None where the order of ties or gaps is in doubt."""
    if type(count) is not int or count < 1:
        return None
    if method in ("head", "tail"):
        return (layout.places if method == "head" else layout.sizes[layout.codes] - layout.places - 1) < count
    # In a group of no more rows than are wanted, pandas sorts them with no care for ties.
    order = sorted_rows(layout, key, method == "nsmallest", may_tie=layout.sizes > count)
    return None if order is None else order[layout.places < count]


def sorted_rows(layout: Layout, key: Any, is_ascending: bool, may_tie: Any) -> Any:
    """`may_tie` says for each group whether pandas keeps the order of its ties."""
    if key.hasnans or not isinstance(key.dtype, np.dtype) or key.dtype.kind not in "ifmM":
        return None
    values = key.to_numpy() if key.dtype.kind == "f" else key.to_numpy().astype("int64")
    order = np.lexsort((values if is_ascending else -values, layout.codes))
    is_tied = (values[order][1:] == values[order][:-1]) & (layout.places[1:] > 0)
    return order if may_tie[layout.codes[1:][is_tied]].all() else None


class _Pending(Many):
    """An indexer or a window, which waits for its next step."""

    def __init__(self, part: Part) -> None:
        self.part = part

    def take(self, is_kept: Any) -> "_Pending":
        taken = object.__new__(type(self))
        vars(taken).update(vars(self), part=self.part.take(is_kept))
        return taken


class _ByPosition(_Pending):
    def operate(self, cases: Cases, operation: Operation) -> Any:
        at, layout = operation.args[-1], self.part.layout
        if operation.function is not operator.getitem or type(at) is not int:
            return NotImplemented
        if layout.sizes.min() < (at + 1 if at >= 0 else -at):
            return NotImplemented
        return _scalars(self.part.column.take(layout.starts + at + (layout.sizes if at < 0 else 0)))


class _Bounds(pd.api.indexers.BaseIndexer):  # type: ignore[misc]
    def get_window_bounds(self, num_values=0, min_periods=None, center=None, closed=None, step=None):  # type: ignore[no-untyped-def]
        return self.starts, self.ends


class _Window(_Pending):
    """pandas starts its running sums afresh at a window that shares no row with the one before."""

    _length: int | None
    _least: int

    @staticmethod
    def of(part: Part, name: str, args: list[Any], kwargs: dict[str, Any]) -> Any:
        names = ["window", "min_periods"] if name == "rolling" else ["min_periods"]
        given = dict(zip(names, args, strict=False)) | kwargs
        if args[len(names) :] or given.keys() - {*names} or {*map(type, given.values())} - {int}:
            return NotImplemented
        window = _Window(part)
        window._length = given.get("window")
        window._least = given.get("min_periods", window._length or 1)
        is_valid = name == "expanding" or 0 <= window._least <= (window._length or -1)
        return window if is_valid else NotImplemented

    def operate(self, cases: Cases, operation: Operation) -> Any:
        if operation.method not in _WINDOWS or operation.args[1:] or operation.kwargs:
            return NotImplemented
        layout = self.part.layout
        ends = np.arange(1, len(layout.positions) + 1)
        starts = np.repeat(layout.starts, layout.sizes)
        starts = starts if self._length is None else np.maximum(starts, ends - self._length)
        windows = self.part.column.rolling(_Bounds(starts=starts, ends=ends), min_periods=self._least)
        return Part(layout, Method(str(operation.method))(windows))


class Table(Many):
    """The rows of each group of a frame. `column` gives one of the whole frame's columns, on the host."""

    def __init__(self, layout: Layout, labels: list[Any], column: Callable[[Any], Any]) -> None:
        self.layout, self._labels, self._column = layout, labels, column

    def _with(self, layout: Layout) -> "Table":
        return Table(layout, self._labels, self._column)

    def take(self, is_kept: Any) -> "Table":
        return self._with(self.layout.of_groups(is_kept))

    def part(self, label: Any) -> Part:
        return Part(self.layout, self._column(label).take(self.layout.positions).reset_index(drop=True))

    def _is_a_label(self, value: Any) -> bool:
        return type(value) is str and value in self._labels

    def operate(self, cases: Cases, operation: Operation) -> Any:
        function, (first, *args), kwargs = operation
        if first is not self:
            return NotImplemented
        if function is len or operation.attribute == "empty":
            return of_sizes(self.layout, operation.attribute)
        if operation.attribute == "shape":
            return Objects([(size, len(self._labels)) for size in self.layout.sizes.tolist()])
        is_a_lookup = function is operator.getitem or (
            function is getattr and not hasattr(pd.DataFrame, args[0])
        )
        if is_a_lookup and self._is_a_label(args[0]) and args[0] != "name":
            return self.part(args[0])
        rows = mask_of(args[0], self.layout) if is_a_lookup else self._chosen(operation.method, args, kwargs)
        return NotImplemented if rows is None else self._with(self.layout.of_rows(rows))

    def _chosen(self, method: str | None, args: list[Any], kwargs: dict[str, Any]) -> Any:
        names = {
            "head": "n",
            "tail": "n",
            "nlargest": "n columns",
            "nsmallest": "n columns",
            "sort_values": "by",
        }
        given = dict(zip(names.get(method or "", "").split(), args, strict=False)) | kwargs
        if method in ("head", "tail") and given.keys() <= {"n"}:
            return chosen_rows(self.layout, method, given.get("n", 5), None)
        label = given.get("columns", given.get("by"))
        label = label[0] if type(label) is list and len(label) == 1 else label
        if method not in names or len(given) < len(args) or not self._is_a_label(label):
            return None
        if method != "sort_values":
            is_plain = given.keys() == {"n", "columns"}
            return chosen_rows(self.layout, method, given["n"], self.part(label).column) if is_plain else None
        if (
            given.keys() - {"by", "ascending", "kind"}
            or type(is_ascending := given.get("ascending", True)) is not bool
        ):
            return None
        may_tie = np.full(len(self.layout.sizes), given.get("kind") in ("stable", "mergesort"))
        return sorted_rows(self.layout, self.part(label).column, is_ascending, may_tie)
