"""Under the probe, this has NumPy do CuPy's part, and runs the kernels on the CPU with one thread."""

import ctypes
import functools
import subprocess
import sys
import tempfile

import numpy as np
from _accelrun import accelerator
from _accelrun.base import cuda
from _accelrun.routes.sklearn.through_cupy import device, support_vectors

ONE_THREAD = """
#include <cmath>
using std::exp, std::log, std::sqrt, std::tanh;
#define __global__
#define __device__
#define __shared__
#define __syncthreads()
const struct { unsigned x; } blockIdx{0}, threadIdx{0}, blockDim{1}, gridDim{1};
template <class T> T atomicAdd(T* sum, T value) { return (*sum += value) - value; }
"""


@functools.cache
def library(dtype):
    source = f"{ONE_THREAD}typedef {device._C_TYPES[dtype]} real;\n{device.SOURCE.read_text()}"
    with tempfile.NamedTemporaryFile(suffix=".so") as file:
        command = ["c++", "-std=c++17", "-O1", "-shared", "-fPIC", "-xc++", "-", "-o", file.name]
        subprocess.run(command, input=source, text=True, check=True)
        return ctypes.CDLL(file.name)


def launch(name, dtype, _threads, *args):
    assert all(each.flags.c_contiguous for each in args if type(each) is np.ndarray)
    kinds = {
        int: ctypes.c_long,
        float: ctypes.c_double,
        np.ndarray: lambda each: ctypes.c_void_p(each.ctypes.data),
    }
    library(dtype)[name](*(kinds[type(each)](each) for each in args))


def fit_pair(model, data, is_first, weights):
    """What is tested is how the pairs' fits are put together."""
    return type(model)(C=model.C, gamma=model._gamma, tol=model.tol, random_state=0).fit(
        data, is_first, weights
    )


device.arrays, device.launch, support_vectors.fit_pair = lambda: np, launch, fit_pair
device.fetch = lambda array: array.copy("K") if type(array) is np.ndarray else array
device.sparse_both_ways = lambda matrix: (matrix, matrix.T)
accelerator.Accelerator.start, cuda.usable = lambda self: None, lambda: True
for route in sys.modules["_accelrun.route"]._routes:
    route.needs = {name: names for name, names in route.needs.items() if not name.startswith("cu")}
    if not route.has_to_pay and route.needs_gpu:
        route.off_because = "it needs a GPU"
