"""The few questions that are asked of the CUDA driver directly.

As a script, it prints why CUDA cannot start, or nothing if it can.
"""

from __future__ import annotations

import ctypes
import os
import threading
from typing import NamedTuple

#: The reason for a fallback in a child that `is_lost_to_fork`.
FORKED = "the process was forked after CUDA had started"
#: The driver's numbers for an attribute of a device, and for one of a pointer.
_MEMORY_POOLS_SUPPORTED, _MEMPOOL_HANDLE = 115, 17


class Device(NamedTuple):
    #: The GPU that CUDA calls device 0.
    name: str | None = None
    #: Why CUDA did not start.
    error: str | None = None


_driver: ctypes.CDLL | None = None
_thread: threading.Thread | None = None
_device = Device()
_is_lost = _is_left_to_children = False


class _DriverError(Exception):
    pass


def _call(driver: ctypes.CDLL, function: str, *args: object) -> None:
    status = getattr(driver, function)(*args)
    if status != 0:
        name = ctypes.c_char_p()
        driver.cuGetErrorName(status, ctypes.byref(name))
        raise _DriverError(f"{function} returned {(name.value or b'error').decode()} ({status})")


def _start() -> None:
    global _driver, _device
    try:
        driver = ctypes.CDLL("libcuda.so.1")
        device, context = ctypes.c_int(), ctypes.c_void_p()
        name = ctypes.create_string_buffer(256)
        _call(driver, "cuInit", 0)
        _call(driver, "cuDeviceGet", ctypes.byref(device), 0)
        _call(driver, "cuDeviceGetName", name, len(name), device)
        _call(driver, "cuDevicePrimaryCtxRetain", ctypes.byref(context), device)
    except (OSError, AttributeError, _DriverError) as failure:
        _device = Device(error=str(failure))
    else:
        _driver, _device = driver, Device(name.value.decode(errors="replace"))


def start() -> None:
    """Begin creating the context. It takes a few tenths of a second, and needs no GIL."""
    global _thread
    if _thread is None:
        _thread = threading.Thread(target=_start, name="accelrun-cuda", daemon=True)
        _thread.start()


def wait() -> Device:
    if _thread is not None:
        _thread.join()
    return _device


def usable() -> bool:
    return _driver is not None


def is_lost_to_fork() -> bool:
    """Whether this process was forked after CUDA had started, which CUDA does not survive."""
    return _is_lost


def leave_to_children() -> None:
    """For a fork server, which must not start CUDA."""
    global _is_left_to_children
    _is_left_to_children = True


def is_left_to_children() -> bool:
    return _is_left_to_children


def synchronize() -> None:
    if _driver is not None:
        _driver.cuCtxSynchronize()


def has_memory_pools() -> bool:
    """Whether the driver has pools of its own, which can shrink. Some virtual GPUs have none."""
    answer = ctypes.c_int()
    return (
        _driver is not None
        and not _driver.cuDeviceGetAttribute(ctypes.byref(answer), _MEMORY_POOLS_SUPPORTED, 0)
        and bool(answer)
    )


def trim_pool_of(address: int) -> None:
    """Hand back the unused memory of the driver's pool that this allocation is from, if it is from one."""
    pool = ctypes.c_void_p()
    if (
        _driver
        and not _driver.cuPointerGetAttribute(ctypes.byref(pool), _MEMPOOL_HANDLE, ctypes.c_uint64(address))
        and pool
    ):
        synchronize()
        _driver.cuMemPoolTrimTo(pool, ctypes.c_size_t(0))


def _after_fork() -> None:
    global _driver, _is_lost, _is_left_to_children
    _is_left_to_children = False
    if _driver is not None:
        _driver, _is_lost = None, True


os.register_at_fork(after_in_child=_after_fork)

if __name__ == "__main__":
    _start()
    print(_device.error or "", end="")
