"""`transform` by a summary's name. cuDF joins the summary to the rows, where a look-up is enough."""

from ....request import Request
from ....route import Refused, Rewritten
from . import sides
from .grouping import GroupBy

HOW = "a summary, and a look-up for each row"


def rewrite(call: Request) -> Rewritten:
    script = GroupBy.of(call)
    column = script.data if script.selection is None else script.data[script.selection]
    (key, *others), is_of_floats = script.keys, script.is_of_a_column and column.dtype == "float64"
    if others or not is_of_floats or not (sides.is_text(key) or key.dtype == "int64") or key.hasnans:
        raise Refused("it does not sum up floats by one plain key")
    key = sides.unlabelled(key)
    if sides.library_of(key) is not sides.library_of(column):
        key = sides.beside(sides.fetched(key), column)
    summary = sides.unlabelled(column).groupby(key, sort=True).agg(call.first)
    result = summary.reset_index(drop=True).take(summary.index.get_indexer(key))
    result = result.astype("int64" if call.first == "count" else "float64")
    return Rewritten(
        sides.labelled_like(result, column, column.name), HOW, sides.library_of(key) is not sides.pd
    )
