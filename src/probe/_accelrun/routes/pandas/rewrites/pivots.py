"""`pivot_table` of one value: a summary of each cell that has rows, laid out in one array."""

from typing import Any

import numpy as np

from ....base.traits import as_list, is_on_gpu, kind, on_host
from ....request import Request
from ....route import Refused, Rewritten
from . import sides
from .grouping import Groups
from .sides import pd

HOW = "a summary of numbered cells"
TRIAL_ROWS = 200


def rewrite(call: Request) -> Rewritten:
    frame, options = (call.first if call.data is None else call.data), dict(call.kwargs)
    options.pop("data", None)
    keys = [*as_list(options["index"]), *as_list(options["columns"])]
    frame = sides.unlabelled(frame[[*keys, options["values"]]])
    if any(kind(frame[key].dtype) == "category" for key in keys) and not options.get(
        "observed", pd.__version__ >= "3"
    ):
        raise Refused("it has a row or a column for each unused category")
    trial = on_host(frame.head(TRIAL_ROWS))
    expected, found = trial.pivot_table(**options), _table(trial, options)
    if not (expected.equals(found) and all(map(_are_alike, expected.axes, found.axes))):
        raise Refused("its result differed from pandas's on a sample")
    return Rewritten(_table(frame, options), HOW)


def _are_alike(expected: Any, found: Any) -> bool:
    return (type(expected), expected.dtype, expected.names) == (type(found), found.dtype, found.names)


def _table(frame: Any, options: dict[str, Any]) -> Any:
    rows, columns = (Groups([frame[key] for key in as_list(options[side])]) for side in ("index", "columns"))
    values, width = on_host(frame[options["values"]]), len(columns.labels)
    row, column = rows.numbers, columns.numbers
    if is_on_gpu(row) != is_on_gpu(column):
        row, column = on_host(row), on_host(column)
    codes, cells = sides.distinct(
        (row.astype("int64") * width + column).where((row >= 0) & (column >= 0), -1)
    )
    codes, cells = sides.codes_on_host(codes, len(cells)), cells.to_numpy()
    groups = pd.Categorical.from_codes(codes, pd.RangeIndex(len(cells)))
    summary = values.groupby(groups, observed=False).agg(options.get("aggfunc", "mean")).to_numpy()
    fill = options.get("fill_value")
    if summary.dtype not in ("int64", "float64") or (summary.dtype == "int64" and type(fill) is float):
        raise Refused("its values have a type that there is no rule for")
    is_placed = (cells >= 0) & (summary == summary)
    cells, summary = cells[is_placed], summary[is_placed]
    # A label that has no value is left out.
    is_used = [
        np.bincount(each, minlength=len(side.labels)) > 0
        for each, side in ((cells // width, rows), (cells % width, columns))
    ]
    row, column = (
        np.cumsum(used)[each] - 1 for used, each in zip(is_used, (cells // width, cells % width), strict=True)
    )
    shape = [int(used.sum()) for used in is_used]
    is_whole = fill is not None or len(cells) == shape[0] * shape[1]
    table = np.full(
        shape, np.nan if not is_whole else fill or 0, summary.dtype if is_whole else "float64", "F"
    )
    table[row, column] = summary
    labels = [
        side.labels if used.all() else side.labels[used]
        for side, used in zip((rows, columns), is_used, strict=True)
    ]
    return pd.DataFrame(table, labels[0], labels[1], copy=False)
