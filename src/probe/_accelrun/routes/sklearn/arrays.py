"""A fit's data as an array, on the side where it is soonest worked with."""

import sys
from typing import Any

from ...base.traits import dtypes, is_frame, is_on_gpu, is_sparse
from ...entries import cuml as entry
from ...request import Request

#: From so many cells on, an array of the host's is worth uploading for a few passes over it.
LEAST_CELLS_FOR_GPU = 1_000_000


def module_of(data: Any) -> Any:
    """CuPy for data that lies on the GPU, and otherwise NumPy."""
    return sys.modules["cupy" if is_on_gpu(data) or type(data).__module__.startswith("cupy") else "numpy"]


def module_for(data: Any) -> Any:
    """The same, but CuPy for a large array on the host too."""
    cells = 0 if is_sparse(data) else sys.modules["numpy"].prod(getattr(data, "shape", 0))
    return sys.modules["cupy"] if cells >= LEAST_CELLS_FOR_GPU else module_of(data)


def on_host(data: Any) -> Any:
    return data.to_numpy() if is_on_gpu(data) else entry.on_host(data)


def floats(data: Any, arrays: Any) -> Any:
    """Any data that a fit takes, as an array of this module. A sparse matrix stays as it is."""
    if is_sparse(data):
        return data
    data = data.to_cupy() if is_on_gpu(data) else module_of(data).asarray(data)
    data = on_host(data) if arrays is sys.modules["numpy"] else data
    return arrays.asarray(data, data.dtype if data.dtype.kind == "f" else "float64")


def is_of_mixed_numbers(data: Any) -> bool:
    """Whether it is a large frame with both truth values and numbers, as `get_dummies` gives. Both
    scikit-learn and cuML take seconds to make one array of that.
    """
    if not is_frame(data) or data.size < LEAST_CELLS_FOR_GPU:
        return False
    kinds = {each.kind if isinstance(each, sys.modules["numpy"].dtype) else "O" for each in dtypes(data)}
    return "b" in kinds and len(kinds) > 1 and kinds <= set("biuf") and not has_nulls(data)


def has_nulls(table: Any) -> bool:
    """Whether it lies on the GPU with gaps that an array can't hold. NaN is not one of those."""
    return is_on_gpu(table) and any(column.null_count for column in table._columns)


def stacked(frame: Any, arrays: Any, dtype: Any) -> Any:
    result = arrays.empty(frame.shape, dtype, "F")
    for at, (_, column) in enumerate(frame.items()):
        result[:, at] = arrays.asarray(column.values)
    return result


def weights(call: Request, rows: int, arrays: Any) -> Any:
    given = call.arg("sample_weight")
    return arrays.ones(rows) * (1.0 if given is None else floats(given, arrays))
