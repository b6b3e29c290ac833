"""For `--forecast`: counts the user's calls of plain pandas, as cudf.pandas would have made them."""

import functools
import os
import sys
import weakref
from collections.abc import Callable
from time import perf_counter
from types import CodeType, FunctionType
from typing import Any

from ... import imports
from ...hooks import Arguments, Function, Instead, around, hook, protected
from ...placement import LARGE_ROWS, Request
from ...placement.guards.traits import is_data, is_function
from ...record import calls, journal, sites
from ...record.ownership import UNNAMED, USER
from ...runtime import config
from ..forecaster import Forecaster, Foreseen
from . import callbacks, names, obstacles, upstream, watch

#: A line's next call is taken to go as its last one did, if that one and two before it were this short.
SHORT_CALL, SHORT_CALLS_SEEN = 0.001, 3
#: A function of pandas's, the id of the code that calls it, the offset there, and its first argument's type.
_Place = tuple[Function, int, int, object]

_forecaster: Forecaster
_entries: dict[type, dict[str, Any]] = {}
#: The call that made each group-by, window and resampler.
_makers: weakref.WeakKeyDictionary[Any, Request] = weakref.WeakKeyDictionary()
#: The last call that was looked at, of each line whose calls are taken to go on in the same way.
_settled: dict[_Place, "_PandasCall"] = {}


def attach(row: config.Row) -> None:
    global _forecaster
    _forecaster = Forecaster(row, obstacles.known()["release"])
    imports.after("pandas", protected(_patch_all))
    # A child has counters of its own.
    os.register_at_fork(after_in_child=_settled.clear)


@hook
def _patch_all(pandas: Any) -> None:
    seen: set[tuple[type, str]] = set()
    for path, entry in obstacles.known()["classes"].items():
        module, _, name = path.rpartition(".")
        cls = getattr(sys.modules.get(module), name, object)
        _entries[cls] = entry
        for method in (*entry["has"].split(), *entry["lacks"].split()):
            owner = next((base for base in cls.__mro__[:-1] if method in vars(base)), None)
            if owner is None or (owner, method) in seen:
                continue
            seen.add((owner, method))
            member = vars(owner)[method]
            if isinstance(member, FunctionType):
                setattr(owner, method, _watched(pandas, member, method))
            elif type(member) is property and member.fget:
                getter = _watched(pandas, member.fget, method, f"{owner.__name__}.{method}")
                setattr(owner, method, property(getter, member.fset, member.fdel, member.__doc__))
    functions = obstacles.known()["functions"]
    for name in filter(vars(pandas).__contains__, (*functions["has"].split(), *functions["lacks"].split())):
        watch.replace_function(name, _watched(pandas, vars(pandas)[name], None))


def _watched(pandas: Any, original: Function, method: str | None, field: str | None = None) -> Function:
    """pandas calls its own methods far more often than the user does, and those calls have to stay cheap.

    So do the calls of a user's loop. Once its line has settled, they are only timed and counted.
    `field` is the name to report, where the function is the getter of an attribute.
    """
    timed: list[Function] = []
    has_level = method in ("query", "eval")

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        caller = sys._getframe().f_back
        if caller is None or sites.kind_of(caller) not in (USER, UNNAMED):
            if has_level:
                # These find the caller's variables by counting frames.
                kwargs["level"] = kwargs.get("level", 0) + 1
            return original(*args, **kwargs)
        last = _settled.get((original, id(caller.f_code), caller.f_lasti, args and type(args[0])))
        if last is None or last.thread is not calls.local.thread or last.thread.call or has_level:
            if has_level:
                kwargs["level"] = kwargs.get("level", 0) + 2
            if not timed:
                begin = _Function(original, method, field or original.__qualname__).begin
                timed.append(watch.in_pandas(around(original, begin, _end), pandas))
            return timed[0](*args, **kwargs)
        began = perf_counter()
        try:
            result = original(*args, **kwargs)
        except BaseException as error:
            protected(_end)(last.repeated(perf_counter() - began), None, error)
            raise
        seconds = perf_counter() - began
        if seconds < SHORT_CALL:
            last.count_another(seconds, last.with_gpu, last.with_gpu if last.foreseen.pays else seconds)
        else:
            protected(_end)(last.repeated(seconds), result, None)
        return result

    return functools.wraps(original)(watch.in_pandas(wrapper, pandas))


class _Line:
    """The calls of one function from one place in the user's code."""

    def __init__(self, key: _Place, code: CodeType, name: str | None, site: sites.Site) -> None:
        # The code is kept, so that no other takes its id.
        self.key, self.code, self.name, self.site = key, code, name, site
        self.short_calls = 0


_Looked = tuple[Request, Foreseen]


class _PandasCall(calls.Call):
    line: _Line
    request: Request | None = None
    foreseen: Foreseen
    #: Its seconds with a GPU.
    with_gpu: float
    has_function = False
    #: Set where the call can't be foreseen until the user's functions have given it its arguments.
    foresee_later: Callable[[], "_Looked"] | None = None

    def repeated(self, seconds: float) -> "_PandasCall":
        """An open call for a later one of the same line, which has failed or has taken long."""
        call = _PandasCall(self.function, False, self.name)
        call.line, call.foreseen = self.line, self.foreseen
        call.seconds += seconds
        return call


class _Function:
    def __init__(self, callee: Any, method: str | None, function: str) -> None:
        self.callee, self.method, self.function = callee, method, function
        self.lines: dict[_Place, _Line] = {}

    @hook
    def begin(self, *args: Any, **kwargs: Any) -> _PandasCall | Instead | None:
        caller: Any = sys._getframe(2).f_back
        # A function that pandas calls back, as in `apply`, would get objects that count nothing.
        if type(calls.local.thread.call) is _PandasCall:
            return None
        key = (self.callee, id(caller.f_code), caller.f_lasti, args and type(args[0]))
        line = self.lines.get(key)
        if line is None:
            if sites.kind_of(caller) == UNNAMED and caller.f_globals.get("__name__") != "__main__":
                return None
            line = self.lines[key] = _Line(key, caller.f_code, self._name(args), sites.of_caller())
        if change_functions := callbacks.function_changer(self.method, args, kwargs):
            return self._begin_with_functions(line, change_functions)
        request, foreseen = self._look(line, args, kwargs)
        has_function = any(map(is_function, (*args, *kwargs.values())))
        call = _PandasCall(self.function, False, line.name)
        call.line, call.request, call.has_function = line, request, has_function
        # The time goes to the user's function, which the GPU may not be able to compile.
        call.foreseen = foreseen._replace(work=None, pays=False) if has_function else foreseen
        return call

    def _begin_with_functions(
        self, line: _Line, change_functions: Callable[[Function], Arguments]
    ) -> Instead:
        """A real run calls such functions first. Their calls count, and their results place this one."""
        results: dict[int, Any] = {}
        call = _PandasCall(self.function, False, line.name)
        args, kwargs = change_functions(functools.partial(_outside_of, call, results))
        make = watch.in_pandas(lambda *_, **__: self.callee(*args, **kwargs), sys.modules["pandas"])
        call.line, call.has_function = line, True
        call.foresee_later = lambda: self._look(line, *change_functions(lambda each: results.get(id(each))))
        return Instead(make, call)

    def _look(self, line: _Line, args: tuple[Any, ...], kwargs: dict[str, Any]) -> _Looked:
        request = self._request(args, kwargs, line.site.file)
        return request, _forecaster.foresee(request, obstacle=self._obstacle(request))

    def _name(self, args: tuple[Any, ...]) -> str | None:
        if self.method is None or not args:
            return None
        kind: Any = type(args[0])
        holder: Any = type(args[0].obj) if kind.__name__.endswith("Indexer") else None
        return names.typed(kind, self.method, holder)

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
        entry = next(entries, None) if self.method else obstacles.known()["functions"]
        return None if entry is None else obstacles.of(request, entry)


def _outside_of(call: calls.Call, results: dict[int, Any], function: Function) -> Function:
    """The function's time is the script's own, which no GPU shortens. Its result goes into `results`."""

    def run(*args: Any) -> Any:
        thread = call.thread
        inner, thread.call = thread.call, call.outer
        began = perf_counter() - thread.seconds
        try:
            results[id(function)] = result = function(*args)
        finally:
            thread.call = inner
            call.seconds -= perf_counter() - thread.seconds - began
        return result

    return watch.in_pandas(run, sys.modules["pandas"])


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
    if call.foresee_later and error is None:
        call.request, call.foreseen = call.foresee_later()
    request, call.request, call.foresee_later = call.request, None, None
    leads_on = type(result).__name__.endswith(("GroupBy", "Groupby", "Rolling", "Resampler"))
    if request and leads_on:
        _makers[result] = request
    if not is_recorded:
        return
    foreseen = call.foreseen if error is None else Foreseen("failed", journal.describe(error), None, False)
    call.with_gpu = _forecaster.count(call, foreseen, line.site, "user")
    is_plain = call.seconds < SHORT_CALL and error is None and not (leads_on or call.has_function)
    line.short_calls = line.short_calls + 1 if is_plain else 0
    if line.short_calls >= SHORT_CALLS_SEEN:
        _settled[line.key] = call
    else:
        _settled.pop(line.key, None)
