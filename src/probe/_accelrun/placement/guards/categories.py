"""Categories, and cutting numbers into them."""

from typing import Any

from ..request import Request
from .row import Guard
from .traits import has, has_gaps, is_list, is_table


def _with_its_name(call: Request, result: Any) -> Any:
    (result[0] if isinstance(result, tuple) else result).name = call.arg("x").name
    return result


def _has_unsorted_edges(call: Request) -> bool:
    edges = call.arg("bins")
    return is_list(edges) and list(edges) != sorted(edges)


GUARDS = [
    Guard(
        "cut",
        when=lambda call: not is_table(call.arg("x")) or _has_unsorted_edges(call),
        why="the GPU gives an index for a list or an array, and takes edges in any order",
        example="type(pd.cut(list(range(N)), 4)).__name__",
    ),
    Guard(
        "cut",
        mend=_with_its_name,
        why="the GPU drops the column's name",
        example="pd.cut(x, 4)",
    ),
    Guard(
        "{cat,Index}.codes",
        when=lambda call: not has(call.data, "category") or has_gaps(call.data),
        why="on the GPU, the code of a gap is NaN where pandas has -1",
        example="c.cat.codes",
    ),
    Guard(
        "cat.{add_categories,remove_categories,reorder_categories,set_categories}",
        when=lambda call: call.data.dtype.ordered and call.arg("ordered") is None,
        mend=lambda call, result: result.cat.as_ordered(),
        why="the GPU forgets that the categories are ordered",
        example="c.cat.add_categories('n')",
    ),
    Guard(
        "Series.rank",
        when=lambda call: has(call.data, "category"),
        why="the GPU ranks categories in another order",
        example="k.astype(pd.CategoricalDtype(list('dcba'))).rank()",
    ),
    Guard(
        "Series.value_counts",
        when=lambda call: (
            call.arg("bins") is not None or has(call.data, "category") and not call.arg("dropna")
        ),
        why="the GPU leaves out unused categories, and gives bins a name",
        example="c.value_counts(dropna=False)",
    ),
    Guard(
        "Series.{map,apply}",
        when=lambda call: has(call.data, "category") and callable(call.args[0]),
        why="the GPU does not pass gaps in categories to the function",
        example="c.map(str)",
    ),
]
