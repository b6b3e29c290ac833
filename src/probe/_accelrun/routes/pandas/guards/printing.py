"""Frames and numbers as text."""

from typing import Any

from ....base.traits import columns, has, has_frequency
from ....guards import Guard
from ....request import Request
from .. import display

_PRINTING = "{Series,DataFrame,Index}.{__repr__,__str__,__format__}"


def prints_alike(column: Any) -> bool:
    """Whether each float is short enough for the ten digits that the GPU writes."""
    if str(column.dtype) != "float64" or column.hasnans:
        return False
    return bool((((column * 1e4).round() / 1e4 == column) & (column.abs() < 1e5)).all())


def _becomes_text(call: Request) -> list[Any]:
    """The columns that `astype` is to turn into text."""
    wanted = call.arg("dtype")
    pairs = wanted.items() if isinstance(wanted, dict) else [(None, wanted)]
    is_text = [label for label, dtype in pairs if dtype is str or str(dtype).startswith("str")]
    return [column for label in is_text for column in columns(call.data, label)]


GUARDS = [
    Guard(
        _PRINTING,
        when=lambda call: has_frequency(call.data),
        why="the GPU does not print the frequency of an index",
        example="repr(ts)",
    ),
    Guard(
        _PRINTING,
        mend=lambda call, _text: display.as_text(call.data),
        why="the GPU prints gaps, times and categories in another way",
        example="repr(c)",
    ),
    Guard(
        "{DataFrame,Series}.info",
        why="the GPU describes its own class and its own memory",
        example="sys.stdout = text = io.StringIO(); ir.to_frame().info(); text.getvalue()",
    ),
    Guard(
        "Series.{map,apply}",
        when=lambda call: call.first is str,
        why="the GPU writes floats with fewer digits",
        example="(x / 3).map(str)",
    ),
    Guard(
        "{Series,DataFrame,Index}.astype",
        when=lambda call: not all(prints_alike(each) for each in _becomes_text(call) if has(each, "float")),
        why="the GPU writes floats with fewer digits",
        example="(x * 1e-7).astype(str)",
    ),
]
