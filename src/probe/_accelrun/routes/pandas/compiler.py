"""Loads cuDF without Numba, which is a third of its start-up. It comes when cuDF first compiles a function.

While cuDF is imported, it finds stand-ins for the modules that need Numba. The script never sees one.
"""

import importlib
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from ... import imports
from ...accelerator import collector_held
from ...base import quiet
from ...record import calls

#: The first and the last release whose imports are known to be these.
RELEASES = (26, 2), (26, 10)
_MODULES = """
    numba numba.cuda numba.np rmm.allocators.numba cudf.core.udf cudf.core.udf.groupby_utils
    cudf.core.udf.row_function cudf.core.udf.scalar_function cudf.core.udf.utils
    cudf.utils._numba cudf.utils.queryutils
""".split()


def postpone(release: tuple[int, ...]) -> None:
    if RELEASES[0] <= release <= RELEASES[1]:
        imports.intercept("cudf", _import_with_stand_ins)


class _Module(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return (
            _Name(self.__name__, name)
            if sys.modules.get(self.__name__) is self
            else _real(self.__name__, name)
        )


class _Name:
    """Stands for a function or a class of one of those modules."""

    def __init__(self, module: str, name: str) -> None:
        self._place = module, name

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return _real(*self._place)(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        return getattr(_real(*self._place), name)


def _import_with_stand_ins(cudf: ModuleType, execute: Callable[[ModuleType], None]) -> None:
    if "numba" in sys.modules:
        execute(cudf)
        return
    stand_ins = {name: _Module(name) for name in _MODULES}
    vars(stand_ins["numba"])["cuda"] = stand_ins["numba.cuda"]
    vars(stand_ins["numba.cuda"])["set_memory_manager"] = lambda _manager: None
    sys.modules.update(stand_ins)
    try:
        execute(cudf)
    finally:
        for name in _MODULES:
            del sys.modules[name]
    imports.after("cudf.core.udf", _share_memory)


def _share_memory(_compiler: ModuleType) -> None:
    """cuDF has asked a stand-in for this."""
    manager = importlib.import_module("rmm.allocators.numba").RMMNumbaManager
    sys.modules["numba.cuda"].set_memory_manager(manager)


def _real(module: str, name: str) -> Any:
    if "cudf.core.udf" not in sys.modules:
        with calls.starting_up(), collector_held(), quiet.warnings_set_aside():
            importlib.import_module("cudf.core.udf")
    return getattr(__import__(module, fromlist=[name]), name)
