"""For libraries that a kernel has imported before accelrun came. There must never be two kinds of frame."""

import gc
import importlib
import sys
from collections.abc import Callable, Iterable
from types import FunctionType, ModuleType
from typing import Any

from .. import route, start
from ..accelerator import Accelerator
from ..runtime import worker

#: These know pandas's own classes, and work with the GPU's all the same.
_TOLERANT = ("pandas", "pyarrow", "sklearn.utils.fixes", "google.colab", "IPython", "__main__", "__mp_main__")
_NEXT_STEP = "Restart the kernel, and run `%load_ext accelrun` first"


def take_over(variables: dict[str, Any], say: Callable[[str], None]) -> None:
    """`variables` are the notebook's. Those that name an imported library get its accelerated twin."""
    for each in start.early():
        is_late = each.row.loads_first and each.library in sys.modules and not _is_on(each)
        if is_late and (obstacle := _what_holds(each.library)):
            route.turn_off(each, f"{each.library} was in use before accelrun was loaded")
            each.watch_library()
            say(f"{each.library} stays on the CPU, since {obstacle}. {_NEXT_STEP}")
    for each in start.early():
        if imported := [name for name in worker.triggers_of(each) if name in sys.modules]:
            names = {} if _is_on(each) else _names_from(each, variables)
            worker.load_for(imported[0])
            variables.update({name: _found_again(*place) for name, place in names.items()})


def _is_on(each: Accelerator) -> bool:
    """Whether NVIDIA's own extension has turned it on, as far as that says so."""
    return bool(getattr(sys.modules.get(each.row.launcher or ""), "LOADED", False))


def _is_from(value: Any, library: str) -> bool:
    """`isinstance` could run an object's own code."""
    home = value.__name__ if type(value) is ModuleType else _home_of(value)
    return home.partition(".")[0] == library


def _home_of(value: Any) -> str:
    is_named = issubclass(type(value), type | FunctionType)
    return str(getattr(value if is_named else type(value), "__module__", ""))


def _what_holds(library: str) -> str | None:
    pandas: Any = sys.modules[library]
    for name, module in list(sys.modules.items()):
        is_other = type(module) is ModuleType and not name.startswith(_TOLERANT)
        if is_other and any(_is_from(value, library) for value in list(vars(module).values())):
            return f"{name.partition('.')[0]} has imported it already"
    gc.collect()
    tables = (pandas.DataFrame, pandas.Series)
    return (
        "there are frames already"
        if any(issubclass(type(each), tables) for each in gc.get_objects())
        else None
    )


def _names_from(each: Accelerator, variables: dict[str, Any]) -> dict[str, tuple[str, str | None]]:
    """For each module, class or function of its libraries, its public module and its name there."""
    found: dict[str, tuple[str, str | None]] = {}
    for name, value in variables.items():
        if not any(_is_from(value, library) for library in each.row.imports):
            continue
        if type(value) is ModuleType:
            found[name] = value.__name__, None
        elif module := next(_exporting(value), None):
            found[name] = module, value.__name__
    return found


def _exporting(value: Any) -> Any:
    parts, name = _home_of(value).split("."), getattr(value, "__name__", "")
    outer: Iterable[str] = (".".join(parts[:end]) for end in range(1, len(parts) + 1))
    return (module for module in outer if vars(sys.modules.get(module, sys)).get(str(name)) is value)


def _found_again(module: str, name: str | None) -> Any:
    loaded = importlib.import_module(module)
    return loaded if name is None else getattr(loaded, name)
