"""`transform` by a summary's name, in four kernels. cuDF joins frames for it, and then sorts them back."""

import importlib
from typing import Any

from ....base.traits import is_on_gpu
from ....request import Request
from ....route import Refused, Rewritten
from . import sides
from .grouping import GroupBy

HOW = "a summary, and a look-up for each row"


def rewrite(call: Request) -> Rewritten:
    script = GroupBy.of(call)
    column = script.data if script.selection is None else script.data[script.selection]
    (key, *others), is_of_floats = script.keys, script.is_of_a_column and column.dtype == "float64"
    is_plain_key = is_on_gpu(key) and (sides.is_text(key) or key.dtype == "int64") and not key.hasnans
    if others or not is_of_floats or not is_plain_key:
        raise Refused("it does not sum up floats by one plain key")
    summaries = _for_each_row(column.nans_to_nulls().to_pylibcudf()[0], key.to_pylibcudf()[0], call.first)
    result = sides.library_of(column).Series.from_pylibcudf(summaries)
    return Rewritten(sides.labelled_like(result, column, column.name), HOW, is_on_gpu=True)


def _for_each_row(values: Any, key: Any, summary: str) -> Any:
    plc = importlib.import_module("pylibcudf")
    keys, request = (
        plc.Table([key]),
        plc.groupby.GroupByRequest(values, [getattr(plc.aggregation, summary)()]),
    )
    groups, (summaries,) = plc.groupby.GroupBy(keys).aggregate([request])
    rows, of_rows = plc.join.left_join(keys, groups, plc.types.NullEquality.EQUAL)
    found = plc.copying.gather(summaries, of_rows, plc.copying.OutOfBoundsPolicy.NULLIFY)
    return plc.copying.scatter(found, rows, found).columns()[0]
