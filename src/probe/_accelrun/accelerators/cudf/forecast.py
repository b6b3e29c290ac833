"""For `--forecast`: counts the user's calls of plain pandas, and says what is known to stop each on a GPU.

`support.json` has what can be learnt from the wheels with no GPU, and `tests/forecast/learn_cudf.py`
writes it. Whether any other call runs on the GPU depends on its data.
"""

import functools
import json
import os
import sys
import weakref
from types import FunctionType
from typing import Any

from ... import imports
from ...hooks import Function, around, hook, protected
from ...placement import LARGE_ROWS, Request
from ...placement.guards.traits import is_data, is_function
from ...record import calls, journal, sites
from ...record.ownership import UNNAMED, USER
from ...runtime import config
from ..forecaster import Forecaster, Foreseen
from . import names, upstream, watch

#: A line's next call is taken to go as its last one did, if that one and two before it were this short.
SHORT_CALL, SHORT_CALLS_SEEN = 0.001, 3

_forecaster: Forecaster
_known: dict[str, Any]
_entries: dict[type, dict[str, Any]] = {}
#: The call that made each group-by, window and resampler.
_makers: weakref.WeakKeyDictionary[Any, Request] = weakref.WeakKeyDictionary()


def attach(row: config.Row) -> None:
    global _forecaster, _known
    with open(os.path.join(os.path.dirname(__file__), "support.json"), "rb") as file:
        _known = json.JSONDecoder().decode(file.read().decode())
    _forecaster = Forecaster(row, _known["release"])
    imports.after("pandas", protected(_patch_all))


@hook
def _patch_all(pandas: Any) -> None:
    seen: set[tuple[type, str]] = set()
    for path, entry in _known["classes"].items():
        module, _, name = path.rpartition(".")
        cls = getattr(sys.modules.get(module), name, object)
        _entries[cls] = entry
        for method in (*entry["has"].split(), *entry["lacks"].split()):
            owner = next((base for base in cls.__mro__[:-1] if method in vars(base)), None)
            if owner and isinstance(vars(owner)[method], FunctionType) and (owner, method) not in seen:
                seen.add((owner, method))
                setattr(owner, method, _watched(pandas, vars(owner)[method], method))
    functions = _known["functions"]
    for name in filter(vars(pandas).__contains__, (*functions["has"].split(), *functions["lacks"].split())):
        watch.replace_function(name, _watched(pandas, vars(pandas)[name], None))


def _watched(pandas: Any, original: Function, method: str | None) -> Function:
    """pandas calls its own methods far more often than the user does, and those calls have to stay cheap."""
    timed: list[Function] = []
    has_level = method in ("query", "eval")

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        caller = sys._getframe().f_back
        is_users = caller is None or sites.kind_of(caller) in (USER, UNNAMED)
        if has_level:
            # These find the caller's variables by counting frames.
            kwargs["level"] = kwargs.get("level", 0) + (2 if is_users else 1)
        if not is_users:
            return original(*args, **kwargs)
        if not timed:
            timed.append(watch.in_pandas(around(original, _Function(original, method).begin, _end), pandas))
        return timed[0](*args, **kwargs)

    return functools.wraps(original)(watch.in_pandas(wrapper, pandas))


class _Line:
    """The calls of one function from one place in the user's code."""

    def __init__(self, site: sites.Site, name: str | None) -> None:
        self.site, self.name, self.short_calls = site, name, 0
        self.request: Request | None = None
        self.seconds_with_gpu = 0.0
        self.foreseen = Foreseen("gpu", None, None, False)


class _PandasCall(calls.Call):
    line: _Line


class _Function:
    def __init__(self, callee: Any, method: str | None) -> None:
        self.callee, self.method = callee, method
        self.lines: dict[tuple[object, ...], _Line] = {}

    @hook
    def begin(self, *args: Any, **kwargs: Any) -> _PandasCall | None:
        caller = sys._getframe(2).f_back
        kind: Any = type(args[0]) if self.method and args else None
        # A function that pandas calls back, as in `apply`, would get objects that count nothing.
        if caller is None or type(calls.local.thread.call) is _PandasCall:
            return None
        key = (caller.f_code, caller.f_lasti, kind)
        line = self.lines.get(key)
        if line is None:
            if sites.kind_of(caller) == UNNAMED and caller.f_globals.get("__name__") != "__main__":
                return None
            holder: Any = type(args[0].obj) if kind and kind.__name__.endswith("Indexer") else None
            name = names.typed(kind, self.method, holder) if kind and self.method else None
            line = self.lines[key] = _Line(sites.of_caller(), name)
        if line.short_calls < SHORT_CALLS_SEEN:
            line.request = self._request(args, kwargs, line.site.file)
            line.foreseen = _forecaster.foresee(line.request, obstacle=self._obstacle(line.request))
            if any(map(is_function, (*args, *kwargs.values()))):
                # The time goes to the user's function, which the GPU may not be able to compile.
                line.foreseen = line.foreseen._replace(work=None, pays=False)
        call = _PandasCall(self.callee.__qualname__, False, line.name)
        call.line = line
        return call

    def _request(self, args: tuple[Any, ...], kwargs: dict[str, Any], file: str | None) -> Request:
        if self.method is None or not args:
            request = Request(self.callee.__name__, None, args, kwargs, self.callee, file=file)
        else:
            function = f"{upstream.owner(args[0].__class__)}.{self.method}"
            request = Request(function, args[0], args[1:], kwargs, self.callee, _maker(args[0]), file=file)
        is_large = any(is_data(each) and len(each) >= LARGE_ROWS for each in request.operands())
        return request._replace(is_assumed_on_gpu=is_large and _forecaster.has_started)

    def _obstacle(self, request: Request) -> str | None:
        entries = filter(None, map(_entries.get, type(request.subject).__mro__[:-1]))
        entry = next(entries, None) if self.method else _known["functions"]
        if entry is None:
            return None
        if request.method in entry["lacks"].split():
            return upstream.NOT_IMPLEMENTED
        unknown = entry["unknown keywords"].get(request.method, "").split()
        if keyword := next(filter(request.kwargs.__contains__, unknown), None):
            return f"cuDF's `{request.method}` has no parameter `{keyword}`"
        for name in entry["defaults only"].get(request.method, "").split():
            if request.differs_from_default(name):
                return f"cuDF's `{request.method}` takes only the default of `{name}`"
        return None


def _maker(subject: Any) -> Request | None:
    """The call that led from a frame or a column to this object."""
    if is_data(subject):
        return None
    if subject in _makers:
        return _makers[subject]
    attribute = upstream.owner(subject.__class__)
    data = subject._parent if attribute in ("str", "dt", "cat") else subject.obj
    return Request(f"{upstream.owner(data.__class__)}.{attribute}", data)


@hook
def _end(call: _PandasCall, result: Any, error: BaseException | None) -> None:
    is_recorded, line = call.close(), call.line
    request, foreseen, line.request = line.request, line.foreseen, None
    leads_on = request and type(result).__name__.endswith(("GroupBy", "Groupby", "Rolling", "Resampler"))
    if request and leads_on:
        _makers[result] = request
    line.short_calls = line.short_calls + 1 if call.seconds < SHORT_CALL and not leads_on else 0
    if is_recorded:
        if error is not None:
            foreseen = Foreseen("failed", journal.describe(error), None, False)
        like_the_last = line.seconds_with_gpu if line.short_calls > SHORT_CALLS_SEEN else None
        line.seconds_with_gpu = _forecaster.count(call, foreseen, line.site, "user", like_the_last)
