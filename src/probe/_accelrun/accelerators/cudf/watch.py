"""For `--fastest`, where the script's last run had no large call: watches plain pandas for one."""

import sys
from collections.abc import Callable
from typing import Any

from ... import imports
from ...hooks import around, hook, protected
from ...placement import Request
from ...placement.costs.frames import HEAVY

_look_at: Callable[[Request], object]


def attach(look_at: Callable[[Request], object]) -> None:
    global _look_at
    _look_at = look_at
    imports.after("pandas", protected(_patch_heavy_calls))


@hook
def _patch_heavy_calls(pandas: Any) -> None:
    modules = [module for name, module in sys.modules.items() if name.partition(".")[0] == "pandas"]
    for function in HEAVY:
        kind, _, name = function.rpartition(".")
        owner = pandas.Series.str if kind == "str" else getattr(pandas, kind) if kind else pandas
        original = getattr(owner, name)
        watched = around(original, _Watch(function, original).look)
        # pandas blames a warning on the first frame that lies outside its own folder.
        watched.__code__ = watched.__code__.replace(co_filename=f"{pandas.__path__[0]}/<accelrun>")
        # A function that two modules disagree about can't be pickled.
        for holder in [owner] if kind else [each for each in modules if vars(each).get(name) is original]:
            setattr(holder, name, watched)


class _Watch:
    def __init__(self, function: str, callee: Any) -> None:
        self.function, self.callee = function, callee

    @hook
    def look(self, *args: Any, **kwargs: Any) -> None:
        subject = None
        if "." in self.function and args:
            subject, args = args[0]._data if self.function.startswith("str.") else args[0], args[1:]
        _look_at(Request(self.function, subject, args, kwargs, self.callee))
