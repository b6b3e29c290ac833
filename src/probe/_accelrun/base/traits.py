"""What guards ask of a frame, a column or an index. pandas's and the GPU's answer alike."""

import functools
import re
import sys
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import Any

_KINDS = {
    "bool": "bool",
    "int": "int",
    "uint": "int",
    "float": "float",
    "datetime": "time",
    "timedelta": "span",
    "str": "text",
    "object": "text",
    "category": "category",
}


def major_and_minor(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)[:2]))


def pandas_itself() -> Any:
    return sys.modules.get("_slow_lib_pandas") or sys.modules["pandas"]


@functools.cache
def is_pandas_2() -> bool:
    """It has no type for text, and does not copy on write."""
    return bool(pandas_itself().__version__.startswith("2."))


def is_on_gpu(value: object) -> bool:
    return hasattr(type(value), "to_pandas")


def on_host(value: Any) -> Any:
    if is_on_gpu(value) and is_table(value := value.to_pandas()):
        make_gaps_nan(value)
    return value


def make_gaps_nan(data: Any) -> None:
    """In a column of objects, the GPU's gaps arrive as None. pandas would have made them NaN."""
    labels = [data.index._values] if type(data.index).__name__ == "Index" else []
    for values in (*labels, *(block.values for block in data._mgr.blocks)):
        if values.dtype == "object" and values.flags.writeable:
            # Some of pandas's own code knows a gap by this very object.
            values[pandas_itself().isna(values)] = sys.modules["numpy"].nan


def is_table(value: object) -> bool:
    """Whether it is a frame or a column, which have an index."""
    return hasattr(type(value), "iloc")


def has_attrs(value: object) -> bool:
    """Whether it is a frame or a column with `attrs`. An older GPU frame would take that for a column."""
    return is_table(value) and bool(vars(value).get("_attrs"))


def is_frame(value: Any) -> bool:
    return is_table(value) and value.ndim == 2


def is_index(value: object) -> bool:
    return hasattr(type(value), "get_loc")


def is_data(value: object) -> bool:
    return is_table(value) or is_index(value)


def is_list(value: object) -> bool:
    return isinstance(value, (list, tuple))


def as_list(value: Any) -> list[Any]:
    return [] if value is None else list(value) if is_list(value) else [value]


def is_function(value: object) -> bool:
    """Whether it is a function that the user may have written."""
    return isinstance(value, FunctionType) and not (value.__module__ or "").startswith("numpy")


def columns(data: Any, labels: Any = None) -> Iterator[Any]:
    """The columns of a frame, or those that are named. A column or an index is its own only one."""
    if not is_frame(data):
        return iter([data] if is_data(data) else [])
    wanted = None if labels is None else as_list(labels)
    return (data[label] for label in (data.columns if wanted is None else wanted) if label in data.columns)


#: NumPy takes many microseconds to name a type. pandas's types can take far longer to hash.
_name_in_numpy = functools.lru_cache(maxsize=256)(str)


def name_of(dtype: object) -> str:
    return _name_in_numpy(dtype) if type(dtype).__module__ == "numpy.dtypes" else str(dtype)


def kind(dtype: object) -> str:
    """One of the values of `_KINDS`, "zoned" for times with a time zone, or "other"."""
    return _kind_named(name_of(dtype))


@functools.lru_cache(maxsize=256)
def _kind_named(name: str) -> str:
    name = name.lower()
    found = next((kind for start, kind in _KINDS.items() if name.startswith(start)), "other")
    if name.startswith("interval"):
        return "other"
    return "zoned" if found == "time" and "," in name else found


def dtypes(data: Any) -> list[Any]:
    if is_frame(data):
        return list(data.dtypes)
    if not is_data(data):
        return []
    return [level.dtype for level in data.levels] if hasattr(type(data), "levels") else [data.dtype]


def has(data: Any, *kinds: str) -> bool:
    return any(kind(dtype) in kinds for dtype in dtypes(data))


def any_has(values: list[Any], *kinds: str) -> bool:
    return any(has(value, *kinds) for value in values)


def is_nullable(dtype: object) -> bool:
    """Whether it is one of the types whose gaps are `pandas.NA`, such as Int64."""
    name = name_of(dtype)
    return name[0].isupper() or name in ("boolean", "string") or name.endswith("[pyarrow]")


def has_nullable(data: Any) -> bool:
    return any(map(is_nullable, dtypes(data)))


def has_gaps(data: Any, *kinds: str, labels: Any = None) -> bool:
    """Whether a value is missing, in a column of one of these kinds if any is given."""
    if hasattr(type(data), "levels"):
        data = data.to_frame(index=False)
    return any((not kinds or kind(each.dtype) in kinds) and each.hasnans for each in columns(data, labels))


def has_infinity(data: Any) -> bool:
    return any(has(each, "float") and each.abs().max() == float("inf") for each in columns(data))


def has_frequency(data: Any) -> bool:
    """Whether its index is a regular run of times, which pandas keeps track of."""
    index = data.index if is_table(data) else data
    return hasattr(type(index), "freq") and index.freq is not None


def are_aligned(left: Any, right: Any) -> bool:
    """Whether two frames or columns have the same labels in the same order."""
    ours, theirs = left.index, right.index
    if hasattr(type(ours), "step") and hasattr(type(theirs), "step"):
        return range(ours.start, ours.stop, ours.step) == range(theirs.start, theirs.stop, theirs.step)
    if is_on_gpu(ours) != is_on_gpu(theirs):
        ours, theirs = on_host(ours), on_host(theirs)
    return ours is theirs or bool(ours.equals(theirs))


def has_unaligned(values: list[Any]) -> bool:
    """Whether there are frames or columns among them that pandas would first line up by their labels."""
    tables = list(filter(is_table, values))
    return not all(are_aligned(tables[0], other) for other in tables[1:])


def each_column(result: Any, change: Callable[[Any], Any]) -> Any:
    """The frame or the column, with `change` made to each of its columns."""
    if not is_frame(result):
        return change(result)
    for label in result.columns:
        column = result[label]
        if (changed := change(column)) is not column:
            result[label] = changed
    return result


def shape_of(data: Any) -> tuple[int, float]:
    """The rows and columns of a model's data. A sparse matrix counts only the columns that its rows use."""
    rows, width = (len(data), len(data[0])) if is_list(data) else data.shape
    return rows, data.nnz / rows if is_sparse(data) else width


def some_rows(data: Any, most: int) -> Any:
    """Evenly spread, and on the host."""
    step = shape_of(data)[0] // most + 1
    return on_host(data.iloc[::step]) if is_table(data) else data[::step]


def is_sparse(data: object) -> bool:
    return hasattr(type(data), "nnz")


def count_classes(target: Any) -> int:
    """Going by the first thousand labels, and a thousand that are evenly spread."""
    parts = slice(1000), slice(None, None, len(target) // 1000 + 1)
    seen = (target.iloc[part].to_numpy() if is_table(target) else target[part] for part in parts)
    return len({label for each in seen for label in sys.modules["numpy"].asarray(each).flat})
