"""Categories, and cutting numbers into them."""

from typing import Any

from ....base.traits import has, has_gaps, is_list, is_table, on_host
from ....guards import Guard
from ....request import Request


def _with_its_name(call: Request, result: Any) -> Any:
    (result[0] if isinstance(result, tuple) else result).name = call.arg("x").name
    return result


def _has_unsorted_edges(call: Request) -> bool:
    edges = call.arg("bins")
    return is_list(edges) and list(edges) != sorted(edges)


def _repeats_a_label(call: Request) -> bool:
    labels = call.arg("labels")
    return labels is not None and labels is not False and len(set(on_host(labels))) < len(labels)


def _has_other_intervals(call: Request, result: Any) -> bool:
    """The intervals follow from the column's extremes alone, so pandas can give its own from those."""
    column = call.arg("x")
    options = {name: call.arg(name) for name in ("precision", "duplicates")}
    right = call.callee([column.min(), column.max()], on_host(call.arg("bins")), **options).categories
    return not on_host((result[0] if isinstance(result, tuple) else result).cat.categories).equals(right)


GUARDS = [
    Guard(
        "cut",
        when=lambda call: not is_table(call.arg("x")) or _has_unsorted_edges(call) or _repeats_a_label(call),
        why="the GPU gives an index for a list, an array or repeated labels, and takes edges in any order",
        example="type(pd.cut(list(range(N)), 4)).__name__",
    ),
    Guard(
        "cut",
        when=lambda call: not call.arg("right"),
        why="with `right=False`, the GPU changes the values of the column that equal the last edge",
        example="(lambda column: (pd.cut(column, [-50, 0, 10], right=False), column)[1])(i.copy())",
    ),
    Guard(
        "cut",
        when=lambda call: call.arg("include_lowest"),
        why="with `include_lowest`, the GPU lowers the first edge, in the script's own list too",
        example="(lambda edges: (pd.cut(g, edges, include_lowest=True), edges)[1])([0, 0.5, 1])",
    ),
    Guard(
        "cut",
        mend=_with_its_name,
        why="the GPU drops the column's name",
        example="pd.cut(x, 4)",
    ),
    Guard(
        "cut",
        when=lambda call: call.arg("labels") is None,
        is_wrong=_has_other_intervals,
        why="pandas rounds the edges of intervals to significant digits, and the GPU to decimal places",
        example="pd.cut(x / 100, 4).cat.categories",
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
        when=lambda call: has(call.data, "category") and callable(call.first),
        why="the GPU does not pass gaps in categories to the function",
        example="c.map(str)",
    ),
]
