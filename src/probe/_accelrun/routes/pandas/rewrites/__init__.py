"""The routes that spell a pandas call otherwise. Here each says which calls it is for, and their size.

The code that makes a call is loaded only once a call is large enough for it.
"""

import importlib
import re
from typing import Any

from ....base.traits import as_list, is_frame, is_function, is_list, is_on_gpu, is_table, kind
from ....costs import NOTHING, Work
from ....request import Request
from ....route import Refused
from .base import Rewrite, is_ordinary, lies_on_gpu

#: The function that the curves were measured with takes so many seconds, and no call of one takes less.
MEASURED_FUNCTION = 1e-7
#: With fewer rows, no function's source is read.
LEAST_ROWS = 500


def _with_data(curve: str, amount: float, data: Any) -> Work:
    """The call as written would first fetch all of the data."""
    return Work(curve, amount, cells_on_gpu=data.size if is_on_gpu(data) else 0)


class _OfFunctions(Rewrite):
    curve: str
    #: What pandas itself takes for each call of the function.
    seconds_around: float

    def _examined(self, request: Request) -> float | str:
        """The seconds of one call of the function, or why it can't be rewritten."""
        if "examined" not in request.noted:
            try:
                found = importlib.import_module(f"{__name__}.{self.module}").seconds_each(request)
            except Refused as refusal:
                found = str(refusal)
            request.noted["examined"] = found
        return request.noted["examined"]  # type: ignore[no-any-return]

    def work(self, request: Request) -> Work | None:
        if len(request.data) < LEAST_ROWS:
            return None
        seconds = self._examined(request)
        times = (
            (self.seconds_around + seconds) / (self.seconds_around + MEASURED_FUNCTION)
            if type(seconds) is float
            else 1
        )
        return Work(self.curve, len(request.data), times=max(times, 1.0))

    def refusal_in(self, request: Request, error: Exception) -> str | None:
        request.noted["examined"] = "it has failed"
        return super().refusal_in(request, error)

    def refusal(self, request: Request) -> str | None:
        found = self._examined(request)
        return found if isinstance(found, str) else None


def _is_pythons(function: Any) -> bool:
    """pandas hands a whole column to one of NumPy's universal functions."""
    return callable(function) and type(function).__name__ != "ufunc" and not is_table(function)


class OfValues(_OfFunctions):
    functions, module, rewrites_as = "Series.{apply,map}", "functions.values", "column operations"
    curve, seconds_around = "function of values", 5e-8

    def is_for(self, request: Request) -> bool:
        is_plain = len(request.args) < 2 and request.kwargs.keys().isdisjoint(
            ("by_row", "convert_dtype", "engine")
        )
        is_plain = is_plain and ("args" if request.method == "map" else "na_action") not in request.kwargs
        data = request.data
        return (
            is_plain and _is_pythons(request.first) and is_ordinary(data) and kind(data.dtype) != "category"
        )


class OfRows(_OfFunctions):
    functions, module, rewrites_as = "DataFrame.apply", "functions.values", "column operations"
    curve, seconds_around = "function of rows", 3e-6

    def is_for(self, request: Request) -> bool:
        is_plain = len(request.args) < 3 and request.kwargs.keys().isdisjoint(
            ("raw", "result_type", "by_row", "engine")
        )
        is_by_row = request.arg("axis") in (1, "columns") and request.kwargs.keys().isdisjoint(
            ("arg", "na_action")
        )
        return is_plain and is_by_row and _is_pythons(request.first) and is_ordinary(request.data)


class OfGroups(_OfFunctions):
    functions, module = "GroupBy.{agg,aggregate,transform,apply,filter}", "functions.groups"
    rewrites_as = "operations on all groups at once"
    curve, seconds_around = "function of groups", 1.0

    def is_for(self, request: Request) -> bool:
        def has_one(value: Any) -> bool:
            if isinstance(value, dict) or is_list(value):
                return any(map(has_one, value.values() if isinstance(value, dict) else value))
            value = getattr(value, "aggfunc", value)
            return (
                is_function(value)
                or value is list
                or value is set
                or getattr(value, "__name__", "") == "join"
            )

        return has_one(request.kwargs if request.first is None else request.first) and is_ordinary(
            request.data
        )


class TopRows(Rewrite):
    functions, module, rewrites_as = "GroupBy.{nlargest,nsmallest}", "top_rows", OfGroups.rewrites_as

    def is_for(self, request: Request) -> bool:
        is_plain = len(request.args) < 2 and request.kwargs.keys() <= {"n"}
        return is_plain and is_ordinary(request.data)

    def work(self, request: Request) -> Work:
        return Work("function of groups", len(request.data))


class Loops(Rewrite):
    functions, module = "DataFrame.{iterrows,itertuples}", "loops"
    rewrites_as = "rows with only the columns that the loop reads"

    def is_for(self, request: Request) -> bool:
        return is_ordinary(request.data)

    def work(self, request: Request) -> Work:
        rows, width = request.data.shape
        return (
            Work("loop of rows", rows)
            if request.method == "iterrows"
            else Work("loop of tuples", rows * width)
        )

    def refusal(self, request: Request) -> str | None:
        try:
            importlib.import_module(f"{__name__}.loops").loop_of(request)
        except Refused as refusal:
            return str(refusal)
        return None


class Dates(Rewrite):
    functions, module, rewrites_as = "to_datetime", "dates", "one parse for each distinct day and time"
    warnings_of_the_call = ("Could not infer format", "Parsing dates in")

    def is_for(self, request: Request) -> bool:
        column, options = request.first, {"arg", "format", "errors", "dayfirst", "yearfirst", "utc", "cache"}
        is_text = is_ordinary(column) and column.ndim == 1 and kind(column.dtype) == "text"
        is_plain = len(request.args) < 2 and request.kwargs.keys() <= options
        if not (is_text and is_plain and len(column) >= LEAST_ROWS) or request.arg("errors") == "ignore":
            return False
        if request.is_assumed_on_gpu or is_on_gpu(column):
            return True
        # On the host, pandas's own parser of ISO dates is the quickest.
        return not re.match(r"%Y-%m-%d|ISO8601|\d{4}-\d\d-", str(request.arg("format") or column.array[0]))

    def work(self, request: Request) -> Work:
        return Work("dates", len(request.first))


class Joins(Rewrite):
    functions, module, rewrites_as = "DataFrame.join", "joins", "a join of the distinct keys"

    def is_for(self, request: Request) -> bool:
        is_plain = request.kwargs.keys() <= {"on", "how", "other"} and request.arg("how") in ("left", "inner")
        is_of_frames = is_ordinary(request.data) and is_ordinary(request.first) and len(request.args) < 2
        return is_plain and is_of_frames and type(request.arg("on")) is str and lies_on_gpu(request)

    def work(self, request: Request) -> Work:
        return _with_data("join by keys", request.data.size, request.data)


class Pivots(Rewrite):
    functions, module, rewrites_as = (
        "pivot_table DataFrame.pivot_table",
        "pivots",
        "a summary of numbered cells",
    )
    _OPTIONS = {"data", "values", "index", "columns", "aggfunc", "fill_value", "observed"}

    def is_for(self, request: Request) -> bool:
        given, frame = request.kwargs, request.first if request.data is None else request.data
        is_plain = given.keys() <= self._OPTIONS and len(request.args) <= (request.data is None)
        labels = [
            given.get("values"),
            *as_list(given.get("index", [None])),
            *as_list(given.get("columns", [None])),
        ]
        is_by_labels = all(type(each) is str for each in labels) and len(set(labels)) == len(labels)
        is_built_in = str(given.get("aggfunc", "mean")) in "sum mean count min max median nunique std".split()
        is_filled = type(given.get("fill_value", 0)) in (int, float)
        return is_plain and is_by_labels and is_built_in and is_filled and is_ordinary(frame)

    def work(self, request: Request) -> Work:
        frame = request.first if request.data is None else request.data
        return _with_data("pivot", len(frame), frame)


class Bins(Rewrite):
    functions, module = "GroupBy.{sum,mean,count,min,max}", "bins"
    rewrites_as = "a summary of each step of time, and then of each bin"

    def is_for(self, request: Request) -> bool:
        grouping = request.earlier("groupby")
        others = [each for each in as_list(grouping and grouping.first) if not isinstance(each, str)]
        is_by_time = len(others) == 1 and "Grouper" in type(others[0]).__name__ and others[0].freq is not None
        return (
            is_by_time
            and not request.args
            and not request.kwargs
            and lies_on_gpu(request)
            and is_frame(request.data)
        )

    def work(self, request: Request) -> Work:
        return _with_data("bins", len(request.data), request.data)


class Broadcasts(Rewrite):
    functions, module, rewrites_as = (
        "GroupBy.transform",
        "broadcasts",
        "a summary, and a look-up for each row",
    )

    def is_for(self, request: Request) -> bool:
        is_plain = len(request.args) == 1 and not request.kwargs and type(request.first) is str
        return is_plain and request.first in ("mean", "min", "max") and lies_on_gpu(request)

    def work(self, request: Request) -> Work:
        return Work("broadcast", len(request.data), cells_on_gpu=2 * len(request.data))


class Moments(Rewrite):
    functions, module, rewrites_as = "Series.{corr,skew}", "moments", "sums of the distances from the mean"
    _TYPES = ("float64", "float32", "int64")

    def is_for(self, request: Request) -> bool:
        columns = [request.data, *request.args]
        is_plain = len(columns) == (2 if request.method == "corr" else 1) and not request.kwargs
        return is_plain and all(
            is_ordinary(each) and is_on_gpu(each) and str(getattr(each, "dtype", "")) in self._TYPES
            for each in columns
        )

    def work(self, request: Request) -> Work:
        return Work("moments", len(request.data), cells_on_gpu=4 * len(request.data))


class Correlations(Rewrite):
    functions, module, rewrites_as = "DataFrame.corr", "correlations", "products of matrices"

    def is_for(self, request: Request) -> bool:
        is_plain = not request.args and request.kwargs.keys() <= {"method", "numeric_only"}
        is_pearsons = is_plain and request.arg("method") == "pearson"
        return is_pearsons and is_ordinary(request.data) and request.data.columns.is_unique

    def work(self, request: Request) -> Work:
        return _with_data("correlations", request.data.size * request.data.shape[1], request.data)


class Describing(Rewrite):
    functions, module, rewrites_as = "DataFrame.describe", "describing", "one column on each core"

    def is_for(self, request: Request) -> bool:
        frame = request.data
        return is_ordinary(frame) and frame.shape[1] > 1 and frame.columns.is_unique

    def work(self, request: Request) -> Work:
        return _with_data("describe", request.data.size, request.data)


class Filters(Rewrite):
    functions, module, rewrites_as = "DataFrame.filter", "filters", "a selection of columns"

    def is_for(self, request: Request) -> bool:
        frame = request.data
        is_of_columns = request.arg("axis") in (None, 1, "columns") and is_ordinary(frame)
        return is_of_columns and lies_on_gpu(request) and frame.columns.nlevels == 1

    def work(self, request: Request) -> Work:
        return _with_data(NOTHING, 0, request.data)


class RowSums(Rewrite):
    functions, module, rewrites_as = "DataFrame.{sum,mean}", "row_sums", "sums of whole columns"
    #: Each column takes a few steps, which for fewer rows would be slower than pandas. With more columns,
    #: NumPy adds in yet another order.
    _LEAST_ROWS, _MOST_COLUMNS = 50_000, 128

    def is_for(self, request: Request) -> bool:
        frame, given = request.data, [*request.args, *request.kwargs.values()]
        is_plain = len(given) == 1 and request.arg("axis") in (1, "columns") and is_ordinary(frame)
        if not (is_plain and lies_on_gpu(request)):
            return False
        is_long = len(frame) >= self._LEAST_ROWS and 1 < frame.shape[1] <= self._MOST_COLUMNS
        return is_long and all(str(each) == "float64" for each in frame.dtypes)

    def work(self, request: Request) -> Work:
        return _with_data(NOTHING, 0, request.data)


ROUTES = (
    OfValues,
    OfRows,
    OfGroups,
    TopRows,
    Loops,
    Dates,
    Joins,
    Pivots,
    Bins,
    Broadcasts,
    Moments,
    Correlations,
    Describing,
    Filters,
    RowSums,
)
