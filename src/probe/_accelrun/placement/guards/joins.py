"""Joining, concatenating and comparing whole frames."""

from ..request import Request
from .row import Guard
from .traits import as_list, has_gaps, has_unaligned, is_data


def _joins_on_an_index_name(call: Request) -> bool:
    frames = [call.data if call.data is not None else call.arg("left"), call.arg("right")]
    keys = [key for name in ("on", "left_on", "right_on") for key in as_list(call.arg(name))]
    return any(key in frame.index.names for frame in frames for key in keys if isinstance(key, str))


GUARDS = [
    Guard(
        "merge DataFrame.merge",
        when=_joins_on_an_index_name,
        why="on the GPU, a key that is in the index ends up in another place",
        example="ki.merge(lk, on='k')",
    ),
    Guard(
        "concat",
        when=lambda call: call.arg("axis") in (1, "columns") and has_unaligned(call),
        why="the GPU sorts rows that it has to line up",
        example="pd.concat([pi, x], axis=1)",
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
