"""For `--fastest`, where the script's last run had no large call: watches plain pandas for one."""

import sys
from collections.abc import Callable
from typing import Any

from ... import imports
from ...hooks import Function, around, hook, protected
from ...placement import Request
from ...placement.costs.frames import HEAVY
from ...record.ownership import DISGUISE

_look_at: Callable[[Request], object]


def attach(look_at: Callable[[Request], object]) -> None:
    global _look_at
    _look_at = look_at
    imports.after("pandas", protected(_patch_heavy_calls))


@hook
def _patch_heavy_calls(pandas: Any) -> None:
    for function in HEAVY:
        kind, _, name = function.rpartition(".")
        owner = pandas.Series.str if kind == "str" else getattr(pandas, kind) if kind else pandas
        original = getattr(owner, name)
        watched = in_pandas(around(original, _Watch(function, original).look), pandas)
        setattr(owner, name, watched) if kind else replace_function(name, watched)


def in_pandas(wrapper: Function, pandas: Any) -> Function:
    """pandas blames a warning on the first frame that lies outside its own folder."""
    wrapper.__code__ = wrapper.__code__.replace(co_filename=pandas.__path__[0] + DISGUISE)
    return wrapper


def replace_function(name: str, wrapper: Any) -> None:
    """A function that two modules disagree about can't be pickled, so it is replaced in all of them."""
    for module_name, module in list(sys.modules.items()):
        if module_name.startswith("pandas") and vars(module).get(name) is wrapper.__wrapped__:
            setattr(module, name, wrapper)


class _Watch:
    def __init__(self, function: str, callee: Any) -> None:
        self.function, self.callee = function, callee

    @hook
    def look(self, *args: Any, **kwargs: Any) -> None:
        subject = None
        if "." in self.function and args:
            subject, args = args[0]._data if self.function.startswith("str.") else args[0], args[1:]
        _look_at(Request(self.function, subject, args, kwargs, self.callee))
