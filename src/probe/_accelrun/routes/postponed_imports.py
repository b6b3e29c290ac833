"""Loads cuDF and cuML without Numba and rich, which are a third of their start-up. Each comes when used.

While those are imported, they find stand-ins for the modules that can wait. The script never sees one.
"""

import contextlib
import functools
import importlib
import sys
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

from .. import imports
from ..accelerator import collector_held
from ..base import config, quiet
from ..record import calls

#: The first and the last release whose imports are known to be these.
RELEASES = {"cudf": ((26, 2), (26, 10)), "cuml": ((26, 10), (26, 10))}
_FOR_CUDF = """
    numba numba.cuda numba.np rmm.allocators.numba cudf.core.udf cudf.core.udf.groupby_utils
    cudf.core.udf.row_function cudf.core.udf.scalar_function cudf.core.udf.utils
    cudf.utils._numba cudf.utils.queryutils
"""
_FOR_CUML = "numba numba.cuda numba.cuda.api"
_FOR_THE_PROFILER = "rich rich.console rich.syntax rich.table"

_Execute = Callable[[ModuleType], None]
#: cuML's functions that are still to be given to `numba.cuda.jit`, each with its options.
_uncompiled: list[tuple[Any, dict[str, Any]]] = []


def arrange(package: str, release: tuple[int, ...]) -> None:
    """`package` is cuML where the run loads that, and otherwise cuDF.

    A worker or a live kernel loads them while the user's code runs, whose threads could meet a stand-in.
    """
    settings, (first, last) = config.current, RELEASES[package]
    if (
        first <= release <= last
        and (calls.in_main_process() or settings.is_nursery)
        and not settings.in_kernel
    ):
        imports.intercept("cudf", _import_cudf)
        imports.intercept("cudf.pandas.profiler", _import_profiler)
        if package == "cuml":
            imports.intercept("cuml", _import_cuml)


class _Module(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        is_standing_in = sys.modules.get(self.__name__) is self
        return _Name(self.__name__, name) if is_standing_in else _real(self.__name__, name)


class _Name:
    """Stands for a function or a class of one of those modules."""

    def __init__(self, module: str, name: str) -> None:
        self._place = module, name

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return _real(*self._place)(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        return getattr(_real(*self._place), name)

    def __getitem__(self, key: object) -> Any:
        return _real(*self._place)[key]


@contextlib.contextmanager
def _standing_in(names: str, **of_cuda: object) -> Iterator[None]:
    """`of_cuda` takes the place of the functions of `numba.cuda` that are called during the import."""
    stand_ins = {name: _Module(name) for name in names.split()}
    if not stand_ins.keys().isdisjoint(sys.modules):
        yield
        return
    if cuda := stand_ins.get("numba.cuda"):
        vars(stand_ins["numba"])["cuda"] = cuda
        vars(cuda).update(of_cuda)
    sys.modules.update(stand_ins)
    try:
        yield
    finally:
        for name in stand_ins:
            del sys.modules[name]
        for name in of_cuda:
            delattr(cuda, name)


def _import_cudf(cudf: ModuleType, execute: _Execute) -> None:
    with _standing_in(_FOR_CUDF, set_memory_manager=lambda _manager: None):
        execute(cudf)
    imports.after("cudf.core.udf", _share_memory)


def _import_profiler(profiler: ModuleType, execute: _Execute) -> None:
    with _standing_in(_FOR_THE_PROFILER):
        execute(profiler)


def _import_cuml(cuml: ModuleType, execute: _Execute) -> None:
    # It would import cuDF itself, which has stand-ins of its own.
    importlib.import_module("cudf")
    with _standing_in(_FOR_CUML, jit=_compile_later):
        execute(cuml)


def _share_memory(_compiler: ModuleType) -> None:
    """cuDF has asked a stand-in for this."""
    manager = importlib.import_module("rmm.allocators.numba").RMMNumbaManager
    sys.modules["numba.cuda"].set_memory_manager(manager)


def _compile_later(function: Any = None, /, **options: Any) -> Any:
    if function is None:
        return functools.partial(_compile_later, **options)
    _uncompiled.append((function, options))
    return _Name(function.__module__, function.__name__)


def _real(module: str, name: str) -> Any:
    if not module.startswith("rich") and (_uncompiled or "cudf.core.udf" not in sys.modules):
        with calls.starting_up(), collector_held(), quiet.warnings_set_aside():
            _load_numba()
    return getattr(importlib.import_module(module), name)


def _load_numba() -> None:
    importlib.import_module("cudf.core.udf")
    cuda = importlib.import_module("numba.cuda")
    for function, options in list(_uncompiled):
        # Numba looks up the names that a kernel uses, and has to find the real things there.
        function.__globals__.update({"cuda": cuda, function.__name__: cuda.jit(**options)(function)})
    _uncompiled.clear()
