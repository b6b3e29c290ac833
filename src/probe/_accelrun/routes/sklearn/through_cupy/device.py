"""Arrays on the GPU, and the kernels of `kernels.cu`."""

import functools
import importlib
import math
from pathlib import Path
from typing import Any

from ....route import Kept

SOURCE = Path(__file__).with_name("kernels.cu")
THREADS, MOST_BLOCKS = 256, 4096
_C_TYPES = {"float32": "float", "float64": "double"}


def arrays() -> Any:
    return importlib.import_module("cupy")


def sparse_both_ways(matrix: Any) -> tuple[Any, Any]:
    """It and its transpose, each by rows. The GPU's products with those are quick, and repeatable."""
    on_gpu = importlib.import_module("cupyx.scipy.sparse").csr_matrix(matrix)
    return on_gpu, on_gpu.T.tocsr()


def fetch(array: Any) -> Any:
    """A single number comes as NumPy's own, and anything that is not on the GPU as it is."""
    if not type(array).__module__.startswith("cupy"):
        return array
    # CuPy has a second type of 64 bits, which NumPy tells apart from its own.
    return array.get().view(array.dtype.name)[()]


def in_whole_units(values: Any) -> tuple[Any, float]:
    """Whole numbers whose sum fits 63 bits, and the size of one unit.

    The GPU adds in another order each time. Only sums of whole numbers come out the same for all that.
    """
    most = float(abs(values).max()) * values.size
    if not math.isfinite(most):
        raise Kept("its numbers have overflowed")
    unit = 2.0 ** (max(math.frexp(most)[1], -900) - 61)
    return arrays().rint(values.astype("float64") / unit).astype("int64"), unit


def launch(name: str, dtype: str, threads: int, *args: Any) -> None:
    """Run a kernel whose `real` is this type. An `int` goes as `long`, and a `float` as `double`."""
    _kernel(name, dtype)((min(-(-threads // THREADS), MOST_BLOCKS),), (THREADS,), args)


@functools.cache
def _kernel(name: str, dtype: str) -> Any:
    source = f"typedef {_C_TYPES[dtype]} real;\n{SOURCE.read_text()}"
    return arrays().RawKernel(source, name)
