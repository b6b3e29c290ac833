"""The few questions that are asked of the CUDA driver directly.

As a script, it prints why CUDA cannot start, or nothing if it can.
"""

from __future__ import annotations

import ctypes
import os
import threading

_driver: ctypes.CDLL | None = None
_thread: threading.Thread | None = None
#: Why CUDA did not start.
error: str | None = None
#: The GPU that CUDA calls device 0.
device_name: str | None = None
#: True in a process that was forked after CUDA had started, which CUDA does not survive.
lost_to_fork = False


class _DriverError(Exception):
    pass


def _call(driver: ctypes.CDLL, function: str, *args: object) -> None:
    status = getattr(driver, function)(*args)
    if status != 0:
        name = ctypes.c_char_p()
        driver.cuGetErrorName(status, ctypes.byref(name))
        raise _DriverError(f"{function} returned {(name.value or b'error').decode()} ({status})")


def _start() -> None:
    global _driver, error, device_name
    try:
        driver = ctypes.CDLL("libcuda.so.1")
        device, context = ctypes.c_int(), ctypes.c_void_p()
        name = ctypes.create_string_buffer(256)
        _call(driver, "cuInit", 0)
        _call(driver, "cuDeviceGet", ctypes.byref(device), 0)
        _call(driver, "cuDeviceGetName", name, len(name), device)
        _call(driver, "cuDevicePrimaryCtxRetain", ctypes.byref(context), device)
    except (OSError, AttributeError, _DriverError) as failure:
        error = str(failure)
    else:
        _driver, device_name = driver, name.value.decode(errors="replace")


def start() -> None:
    """Begin creating the context. It takes a few tenths of a second, and needs no GIL."""
    global _thread
    if _thread is None:
        _thread = threading.Thread(target=_start, name="accelrun-cuda", daemon=True)
        _thread.start()


def wait() -> None:
    if _thread is not None:
        _thread.join()


def usable() -> bool:
    return _driver is not None


def synchronize() -> None:
    if _driver is not None:
        _driver.cuCtxSynchronize()


def _after_fork() -> None:
    global _driver, lost_to_fork
    if _driver is not None:
        _driver, lost_to_fork = None, True


os.register_at_fork(after_in_child=_after_fork)

if __name__ == "__main__":
    _start()
    print(error or "", end="")
