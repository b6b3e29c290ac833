"""Runs real work on the GPU, and prints what ran. Any failure is an exception."""

from __future__ import annotations

import contextlib
import ctypes
import importlib
import importlib.util
import sys

PTX = b"""
.version 6.0
.target sm_70
.address_size 64
.visible .entry answer(.param .u64 out) {
    .reg .u64 place;
    ld.param.u64 place, [out];
    cvta.to.global.u64 place, place;
    st.global.u32 [place], 42;
    ret;
}
"""


def through_the_driver() -> None:
    driver = ctypes.CDLL("libcuda.so.1")

    def call(function: str, *args: object) -> None:
        if status := getattr(driver, function)(*args):
            name = ctypes.c_char_p()
            driver.cuGetErrorName(status, ctypes.byref(name))
            sys.exit(f"{function} returned {(name.value or b'error').decode()} ({status})")

    context, module, kernel, memory = (ctypes.c_void_p() for _ in range(4))
    result = ctypes.c_uint32()
    call("cuInit", 0)
    call("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
    call("cuCtxSetCurrent", context)
    call("cuModuleLoadData", ctypes.byref(module), PTX)
    call("cuModuleGetFunction", ctypes.byref(kernel), module, b"answer")
    call("cuMemAlloc_v2", ctypes.byref(memory), ctypes.c_size_t(4))
    parameters = (ctypes.c_void_p * 1)(ctypes.addressof(memory))
    call("cuLaunchKernel", kernel, 1, 1, 1, 1, 1, 1, 0, None, parameters, None)
    call("cuMemcpyDtoH_v2", ctypes.byref(result), memory, ctypes.c_size_t(4))
    if result.value != 42:
        sys.exit(f"the kernel wrote {result.value}, and not 42")


def main() -> None:
    sys.path[:] = [entry for entry in sys.path if entry]
    through_the_driver()
    print("the driver", flush=True)
    # As a run does, for CuPy 13, which finds the compiler only in a toolkit.
    with contextlib.suppress(Exception):
        importlib.import_module("cuda.pathfinder").load_nvidia_dynamic_lib("nvrtc")
    for name, maker in (("cupy", "array"), ("cudf", "Series")):
        if importlib.util.find_spec(name):
            numbers = getattr(importlib.import_module(name), maker)([1, 2, 3])
            if int((numbers * 2).sum()) != 12:
                sys.exit(f"{name} added wrongly")
            print(name, flush=True)


main()
