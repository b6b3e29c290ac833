"""Joining, concatenating and comparing whole frames."""

from typing import Any

from ....base.traits import (
    any_has,
    as_list,
    columns,
    dtypes,
    has_gaps,
    has_unaligned,
    is_data,
    is_table,
    on_host,
)
from ....guards import Guard
from ....request import Request


def _joins_on_an_index_name(call: Request) -> bool:
    keys = [key for name in ("on", "left_on", "right_on") for key in as_list(call.arg(name))]
    return any(key in frame.index.names for frame in sides(call) for key in keys if isinstance(key, str))


def sides(call: Request) -> list[Any]:
    return [call.data if call.data is not None else call.arg("left"), call.arg("right")]


def _in_pandass_order(call: Request, result: Any) -> Any:
    left, right = (on_host(side.head(0)) for side in sides(call))
    options = {name: value for name, value in call.kwargs.items() if name not in ("left", "right")}
    return result[list(left.merge(right, *call.args[1 if call.data is not None else 2 :], **options))]


def _has_ordered_categories(call: Request) -> bool:
    tables = [each for each in call.operands() if is_table(each)]
    parts = [*tables, *(each.index for each in tables)]
    return any(getattr(dtype, "ordered", False) for part in parts for dtype in dtypes(part))


GUARDS = [
    Guard(
        "merge DataFrame.merge",
        when=lambda call: call.arg("how") == "right",
        mend=_in_pandass_order,
        why="on the GPU, a right join puts its keys first",
        example="df[['x', 'k']].merge(lk, on='k', how='right')",
    ),
    Guard(
        "merge DataFrame.{merge,join}",
        when=lambda call: any_has(call.operands(), "bool"),
        is_wrong=lambda call, result: any(
            str(each.dtype) == "bool" and each.hasnans for each in columns(result)
        ),
        why="pandas holds booleans with gaps as Python objects, and the GPU does not",
        example="df.merge(lk, on='k', how='outer').head(9)",
    ),
    Guard(
        "concat",
        when=_has_ordered_categories,
        why="the GPU forgets that categories are ordered",
        example="pd.concat([c.to_frame(), c.to_frame()])",
    ),
    Guard(
        "merge DataFrame.merge",
        when=_joins_on_an_index_name,
        why="on the GPU, a key that is in the index ends up in another place",
        example="ki.merge(lk, on='k')",
    ),
    Guard(
        "concat",
        when=lambda call: call.arg("axis") in (1, "columns") and has_unaligned(call.operands()),
        why="the GPU sorts rows that it has to line up",
        example="pd.concat([pi, x], axis=1)",
    ),
    Guard(
        "concat",
        when=lambda call: call.arg("verify_integrity"),
        why="the GPU does not check for repeated labels",
        example="pd.concat([nf, nf], verify_integrity=True)",
    ),
    Guard(
        "Index.union",
        when=lambda call: not all(each.is_unique for each in call.operands() if is_data(each)),
        why="the GPU keeps another number of repeated labels",
        example="pd.Index(i.head(50)).union(pd.Index(i.head(50).iloc[::-1]))",
    ),
    Guard(
        "{DataFrame,Series,Index}.equals",
        when=lambda call: has_gaps(call.data, "float"),
        why="on the GPU, NaN is not equal to NaN",
        example="nf.equals(nf.copy())",
    ),
]
