"""Arithmetic, rounding and conversions."""

import math
from typing import Any

from ....base.traits import (
    any_has,
    columns,
    each_column,
    has,
    has_gaps,
    has_infinity,
    has_nullable,
    has_unaligned,
    is_data,
    is_frame,
    is_nullable,
    kind,
)
from ....guards import Guard
from ....request import Request


def operators(*names: str) -> str:
    forms = ",".join(
        form.format(name) for name in names for form in ("{}", "r{}", "__{}__", "__r{}__", "__i{}__")
    )
    return f"{{Series,DataFrame,Index}}.{{{forms}}}"


def _is_fraction(value: object) -> bool:
    return isinstance(value, float) and math.isfinite(value) and not value.is_integer()


def _rounded_as_numpy_does(call: Request, result: Any) -> Any:
    """NumPy scales, rounds to the even number, and scales back."""
    decimals = call.arg("decimals")

    def rounded(column: Any) -> Any:
        places = decimals.get(column.name, 0) if isinstance(decimals, dict) else decimals
        if not has(column, "float") or places <= 0:
            return column
        given = call.data[column.name] if is_frame(call.data) else call.data
        return (given * 10.0**places).round() / 10.0**places

    return each_column(result, rounded)


def _conversions(call: Request) -> list[tuple[Any, str]]:
    """Each column that `astype` is given, with the name of its new type."""
    wanted = call.arg("dtype")
    pairs = wanted.items() if isinstance(wanted, dict) else [(None, wanted)]
    return [
        (column, str(getattr(dtype, "__name__", dtype)))
        for label, dtype in pairs
        for column in columns(call.data, label)
    ]


def _is_lossy(column: Any, name: str) -> bool:
    if kind(name) == "bool":
        return has_gaps(column, "text", "category")
    if kind(name) != "int":
        return False
    if has(column, "text"):
        return name not in ("int", "int64")
    if not has(column, "float"):
        return False
    is_whole = not is_nullable(name) or not (column.dropna() % 1 != 0).any()
    return not is_whole or has_infinity(column) or (name.lower().startswith("u") and column.min() < 0)


def _has_odd_text(call: Request) -> bool:
    given = call.arg("arg")
    return has(given, "text") and given.str.contains(r"^\s|\s$|^[^0-9]*[.eE][^0-9]*$|[eE]$|^[eE]|N").any()


GUARDS = [
    Guard(
        "{Series,DataFrame}.round",
        when=lambda call: call.arg("decimals") and has(call.data, "float") and not has_nullable(call.data),
        mend=_rounded_as_numpy_does,
        why="the GPU rounds some halves the other way",
        example="rep(2.285, 2.675).round(2)",
    ),
    Guard(
        "{Series,DataFrame}.round",
        when=lambda call: has_nullable(call.data),
        why="on the GPU, rounding turns Int64 into floats",
        example="I.round(-1)",
    ),
    Guard(
        "{Series,DataFrame}.clip",
        when=lambda call: has(call.data, "int") and any(map(_is_fraction, call.operands())),
        why="the GPU cuts the fraction off a bound for whole numbers",
        example="i.clip(upper=2.5)",
    ),
    Guard(
        operators("floordiv"),
        when=lambda call: _is_fraction(call.first) or has(call.first, "float"),
        why="the GPU rounds a quotient before it takes the floor",
        example="rep(1.0, 2.0) // 0.1",
    ),
    Guard(
        operators("add", "sub", "mul", "mod", "floordiv", "pow", "subtract", "multiply"),
        when=lambda call: call.arg("fill_value") is not None and has_unaligned(call.operands()),
        why="pandas makes floats of whole numbers as it lines up their rows, and the GPU does not",
        example="i.head(9).add(i.tail(9), fill_value=0)",
    ),
    Guard(
        operators("and", "or", "xor"),
        when=lambda call: (
            is_frame(call.data) and is_frame(call.first) and not call.data.columns.equals(call.first.columns)
        ),
        why="on the GPU, a column that one side lacks has another type",
        example="pd.DataFrame(np.zeros((N, 2), bool)) | nf.isna()",
    ),
    Guard(
        operators("pow"),
        when=lambda call: has(call.data, "int") and type(call.first) is int and call.first < 0,
        why="the GPU gives 0 for a negative power of a whole number, where pandas raises",
        example="i ** -1",
    ),
    Guard(
        operators("and", "or", "mod"),
        when=lambda call: any(has_nullable(each) for each in call.operands()),
        why="the GPU treats `pandas.NA` in another way",
        example="B | b",
    ),
    Guard(
        "Series.{__eq__,__ne__,__lt__,__le__,__gt__,__ge__,eq,ne,lt,le,gt,ge}",
        when=lambda call: has_nullable(call.first) and not has_nullable(call.data),
        why="the GPU compares with `pandas.NA` as it does with NaN",
        example="i != I",
    ),
    Guard(
        operators("sub") + " Series.{__eq__,__ne__}",
        when=lambda call: (
            has(call.data, "bool")
            and (has(call.first, "bool") if "sub" in call.method else _is_fraction(call.first))
        ),
        why="the GPU works with booleans as booleans, where pandas uses numbers or raises",
        example="b == 0.1",
    ),
    Guard(
        "{Series,DataFrame,Index}.astype",
        when=lambda call: any(_is_lossy(*pair) for pair in _conversions(call)),
        why="the GPU converts values that do not fit the new type in another way",
        example="kn.astype(bool)",
    ),
    Guard(
        "{Series,DataFrame}.interpolate",
        when=lambda call: has_nullable(call.data) or not call.data.index.is_monotonic_increasing,
        why="the GPU fills gaps in the order of the index, and not in that of the rows",
        example="g.set_axis(p).interpolate()",
    ),
    Guard(
        "to_numeric",
        when=_has_odd_text,
        why="the GPU reads spaces, lone points and exponents in another way",
        example="pd.to_numeric(rep(' 2', '.'), errors='coerce')",
    ),
    Guard(
        "{loc,iloc}.__setitem__",
        when=lambda call: (
            isinstance(call.args[1], float)
            and not call.args[1].is_integer()
            and type(call.first) is tuple
            and isinstance(call.first[0], slice)
            and any_has(call.operands(), "int")
            and not is_data(call.first[-1])
        ),
        why="the GPU changes a column's type to hold a value, where pandas raises",
        example="nf.loc[:, 'i'] = nan; nf",
    ),
]
