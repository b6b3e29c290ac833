"""A fit's data as an array, on the side where it is soonest worked with."""

import sys
from typing import Any

from ...base.traits import is_on_gpu, is_sparse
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


def weights(call: Request, rows: int, arrays: Any) -> Any:
    given = call.arg("sample_weight")
    return arrays.ones(rows) * (1.0 if given is None else floats(given, arrays))
