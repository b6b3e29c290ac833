"""For `--fastest`, where the script's last run had no large call: watches plain pandas for one."""

from collections.abc import Callable
from typing import Any

from ... import imports
from ...hooks import hook, patch, protected
from ...placement import Request
from ...placement.costs.frames import HEAVY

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
        patch(owner, name, _Watch(function, getattr(owner, name)).look)
        if not kind:
            # With this, the function can still be pickled.
            getattr(owner, name).__module__ = "pandas"


class _Watch:
    def __init__(self, function: str, callee: Any) -> None:
        self.function, self.callee = function, callee

    @hook
    def look(self, *args: Any, **kwargs: Any) -> None:
        subject = None
        if "." in self.function:
            subject, args = args[0]._data if self.function.startswith("str.") else args[0], args[1:]
        _look_at(Request(self.function, subject, args, kwargs, self.callee))
