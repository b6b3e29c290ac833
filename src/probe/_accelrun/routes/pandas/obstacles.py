"""For `--forecast`: what is known to stop a pandas call on a GPU.

`support.json` has what can be learnt from the wheels with no GPU, and `tests/forecast/learn_cudf.py`
writes it. Whether any other call runs on the GPU depends on its data.
"""

import dis
import functools
from types import CodeType, ModuleType
from typing import Any

from ...base import data_files
from ...base.traits import is_function
from ...request import Request

NOT_IMPLEMENTED = "cuDF does not implement this"
#: cuDF compiles the function that these are given, with Numba.
COMPILING = ("Series.apply", "Series.map", "DataFrame.apply", "DataFrame.map")
#: The libraries of which such a function can use at least a part.
_COMPILED_LIBRARIES = ("cmath", "math", "numpy", "operator", "pandas")
known = data_files.reader("support.json", beside=__file__)


@functools.cache
def _entry_for(cls: type) -> dict[str, Any] | None:
    entries = {path.rpartition(".")[2]: entry for path, entry in known()["classes"].items()}
    return next((entries[base.__name__] for base in cls.__mro__ if base.__name__ in entries), None)


def of(request: Request) -> str | None:
    entry = known()["functions"] if request.subject is None else _entry_for(request.subject.__class__)
    if entry is None:
        return None
    if request.method in entry["lacks"].split():
        return NOT_IMPLEMENTED
    unknown = entry["unknown keywords"].get(request.method, "").split()
    if keyword := next(filter(request.kwargs.__contains__, unknown), None):
        return f"cuDF's `{request.method}` has no parameter `{keyword}`"
    for name in entry["defaults only"].get(request.method, "").split():
        if request.differs_from_default(name):
            return f"cuDF's `{request.method}` takes only the default of `{name}`"
    if request.function in COMPILING and is_function(function := request.arg("func")):
        for name in _global_names(function.__code__):
            if _is_only_for_python(function.__globals__.get(name)):
                return f"the GPU can't compile a function that uses `{name}`"
    return None


@functools.lru_cache(maxsize=256)
def _global_names(code: CodeType) -> list[str]:
    return [step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"]


def _is_only_for_python(value: object) -> bool:
    if isinstance(value, ModuleType):
        return value.__name__.partition(".")[0] not in _COMPILED_LIBRARIES
    return is_function(value) or type(value) in (dict, list, set)
