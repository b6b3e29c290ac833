"""Reading and writing by label, by position and by mask."""

from typing import Any

from ....base.traits import (
    are_aligned,
    as_list,
    dtypes,
    has,
    has_frequency,
    has_unaligned,
    is_frame,
    is_list,
    is_table,
)
from ....guards import Guard
from ....request import Request


def row_key(call: Request) -> Any:
    key = call.first
    return key[0] if type(key) is tuple and key and is_frame(call.data) and call.parent else key


def _is_scalar(key: Any) -> bool:
    return isinstance(key, (str, tuple)) or not (isinstance(key, slice) or hasattr(type(key), "__len__"))


def _has_text(key: Any) -> bool:
    parts = (key.start, key.stop) if isinstance(key, slice) else as_list(key)[:10]
    return any(isinstance(part, str) or isinstance(part, slice) and _has_text(part) for part in parts)


def _names_times_in_text(call: Request) -> bool:
    data, key = call.data, row_key(call)
    if is_frame(data) and call.parent is None and call.method != "xs" and not isinstance(key, slice):
        return False
    return _has_text(key) and has(data.index if is_table(data) else data, "time", "zoned", "span")


def _adds_a_row(call: Request) -> bool:
    key = row_key(call)
    return _is_scalar(key) and key not in call.data.index


def _reads_one_row(call: Request) -> bool:
    key = call.first
    if not is_frame(call.data) or not _is_scalar(row_key(call)):
        return False
    is_one_cell = type(key) is tuple and len(key) == 2 and _is_scalar(key[1])
    return not is_one_cell and len(set(map(str, dtypes(call.data)))) > 1


def _picks_rows(call: Request) -> bool:
    key = row_key(call) if call.method == "__getitem__" else slice(0, 0, 2)
    if isinstance(key, slice):
        return key.step not in (None, 1)
    return not _is_scalar(key) and not (is_frame(call.data) and call.parent is None and is_list(key))


GUARDS = [
    Guard(
        "{Series,DataFrame,loc,at}.{__getitem__,__setitem__} {Series,DataFrame}.{get,xs}"
        " {Series,Index}.__contains__ Index.get_loc",
        when=_names_times_in_text,
        why="pandas takes a date in text for a whole day, month or year, and the GPU for its first instant",
        example="ts.loc[:'2024-02']",
    ),
    Guard(
        "DataFrame.*",
        when=lambda call: isinstance(axis := call.arg("axis"), str) and axis == "rows",
        why="the GPU does not know `rows` as the name of an axis",
        example="nf.dropna(axis='rows')",
    ),
    Guard(
        "{Series,DataFrame}.truncate",
        when=lambda call: has(call.data.index, "time", "zoned"),
        why="the GPU compares dates in another way",
        example="ts.truncate(after='2024-02-01')",
    ),
    Guard(
        "DataFrame.__getitem__",
        when=lambda call: is_table(call.first) and not are_aligned(call.data, call.first),
        why="the mask has its rows in another order, and the GPU would not line them up",
        example="pi.to_frame()[b]",
    ),
    Guard(
        "{Series,DataFrame}.{where,mask}",
        when=lambda call: has_unaligned(call.operands()),
        why="the arguments have their rows in another order, and the GPU would not line them up",
        example="x.where(pi > 0)",
    ),
    Guard(
        "loc.{__getitem__,__setitem__}",
        when=lambda call: (
            isinstance(key := row_key(call), slice) and key != slice(None) and call.data.index.nlevels > 1
        ),
        why="in an index of several levels, the GPU takes a slice's labels for positions",
        example="ms.swaplevel().sort_index().loc[0:5]",
    ),
    Guard(
        "{loc,at}.__setitem__",
        when=_adds_a_row,
        why="on the GPU, a new row leaves the frame broken or its types unchanged",
        example="nf.loc[N, 'x'] = 1.5; nf",
    ),
    Guard(
        "{loc,iloc}.__getitem__",
        when=_reads_one_row,
        why="on the GPU, a row from columns of several types gets another type",
        example="df.iloc[5, 3:6]",
    ),
    Guard(
        "{Series,DataFrame,Index,loc,iloc}.__getitem__ {Series,DataFrame,Index}.{take,dropna,drop}",
        when=lambda call: has_frequency(call.data) and _picks_rows(call),
        why="the GPU forgets the frequency of the index",
        example="ts[ts > 5]",
    ),
]
