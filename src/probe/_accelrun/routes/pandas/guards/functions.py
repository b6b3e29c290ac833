"""The user's own functions, which cuDF compiles."""

from types import ModuleType
from typing import Any

from ....base.traits import dtypes, has, has_gaps, has_infinity, is_frame, is_function
from ....guards import Guard, always
from ....request import Request


def _reads_variables(function: Any) -> bool:
    """The GPU compiles a function once, with the values that its variables have at that time."""
    names = (name for name in function.__code__.co_names if name in function.__globals__)
    return bool(function.__closure__) or any(
        not isinstance(function.__globals__[n], ModuleType) for n in names
    )


def _compiles_otherwise(call: Request) -> bool:
    function = call.first
    if not is_function(function):
        return False
    if is_frame(call.data):
        # Given no axis, pandas goes by columns and the GPU by rows.
        is_by_column = call.method == "apply" and call.arg("axis") == 0
        return is_by_column or len(set(map(str, dtypes(call.data)))) > 1 or has_gaps(call.data)
    return has_gaps(call.data) or not has(call.data, "float") or _reads_variables(function)


GUARDS = [
    Guard(
        "{Series,DataFrame}.{apply,map,applymap}",
        when=lambda call: callable(call.first) and has(call.data, "text", "category"),
        why="compiled for the GPU, a function on text can give another answer, or crash. "
        "The methods of `.str` are safe there",
        example="kn.apply(lambda text: text != 'p')",
    ),
    Guard(
        "{Series,DataFrame}.{apply,map}",
        when=_compiles_otherwise,
        # Most functions do not compile, and those are fallbacks. One that does has no side effects.
        is_wrong=always,
        why="compiled for the GPU, your function could give another answer, as with missing values",
        example="gc.apply(lambda value: 1 if value != value else 0)",
    ),
    Guard(
        "{Series,DataFrame}.{apply,map}",
        when=lambda call: is_function(call.first),
        is_wrong=lambda call, result: has_gaps(result) or has_infinity(result),
        why="compiled for the GPU, your function gives NaN or infinity where Python may raise",
        example="x.apply(lambda value: 1 / (value - value))",
    ),
]
