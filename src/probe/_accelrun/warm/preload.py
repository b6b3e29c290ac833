"""Does a run's imports ahead of it, and remembers what they depended on."""

import contextlib
import ctypes
import gc
import importlib
import os
import sys
from collections.abc import Iterable, Iterator
from types import ModuleType
from typing import Any

from .. import accelerator, start
from ..base import quiet
from .forks import RESERVED

CUDA_NOT_INITIALIZED = 3


class Preloaded:
    def __init__(self) -> None:
        before = dict(os.environ)
        with _noting_reads() as names, quiet.warnings_set_aside():
            for each in start.loadable():
                each.load()
            for each in accelerator.chosen():
                # --accel may name a library that is not installed.
                with contextlib.suppress(*() if each.has_proxies else [ModuleNotFoundError]):
                    for module in each.row.preload:
                        importlib.import_module(module)
        if _has_started_cuda():
            raise RuntimeError("an import started CUDA, which would not survive a fork")
        #: The variables that the imports read, as they were, and those that they set.
        self.read = {name: before.get(name) for name in names}
        self.written = {name: value for name, value in os.environ.items() if before.get(name) != value}
        # `vars` would make a lazy module load, and one of CuPy's would then import pytest.
        modules = (each for each in list(sys.modules.values()) if issubclass(type(each), ModuleType))
        files = (object.__getattribute__(module, "__dict__").get("__file__") for module in modules)
        self._stamps = {file: _stamp(file) for file in files if isinstance(file, str)}
        self._descriptors = set(map(int, os.listdir("/proc/self/fd")))
        gc.freeze()

    def has_any_of(self, descriptors: Iterable[int]) -> bool:
        """Whether a library holds a file under one of these numbers."""
        return any(number >= RESERVED and number in self._descriptors for number in descriptors)

    def is_stale_for(self, variables: dict[str, str]) -> bool:
        return any(variables.get(name) != value for name, value in self.read.items()) or any(
            _stamp(file) != stamp for file, stamp in self._stamps.items()
        )


def _stamp(file: str) -> int | None:
    try:
        return os.stat(file).st_mtime_ns
    except OSError:
        return None


@contextlib.contextmanager
def _noting_reads() -> Iterator[set[str]]:
    names: set[str] = set()
    mapping: Any = type(os.environ)
    look_up = mapping.__getitem__

    def noted(self: object, name: str | bytes) -> Any:
        # Code that goes through all variables is looking for a prefix, which the server's key covers.
        if sys._getframe(1).f_code.co_name not in ("__iter__", "copy"):
            names.add(os.fsdecode(name))
        return look_up(self, name)

    mapping.__getitem__ = noted
    try:
        yield names
    finally:
        mapping.__getitem__ = look_up


def _has_started_cuda() -> bool:
    try:
        driver = ctypes.CDLL("libcuda.so.1", mode=os.RTLD_NOLOAD)
    except OSError:
        return False
    return bool(driver.cuDeviceGetCount(ctypes.byref(ctypes.c_int())) != CUDA_NOT_INITIALIZED)
