"""Works out the user's GPU calls on pandas as well. It uses copies, so the run's data stays where it is."""

import os
import re
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

from ... import verify
from ...hooks import hook, is_from_signal_handler, patch
from ...placement import Request
from ...placement.guards.traits import is_function, is_on_gpu, is_table
from ...record import calls, journal, sites
from ...runtime import cuda
from ...verify import differences
from . import recording, upstream

#: The attribute of a GPU's frame that holds its host copy, which stands until the script writes to any frame.
_COPY = "_accelrun_copy"
_writes = 0
#: A method such as `to_csv` has a side effect when it is given a path or a buffer.
_FORMATS = re.compile("to_(csv|json|parquet|feather|orc|hdf|pickle|excel|sql|html|string|xml|latex|markdown)")


class _Check(NamedTuple):
    function: str
    is_lookup: bool
    site: sites.Site
    #: Why the call can't be made a second time, if it can't.
    obstacle: str | None
    #: The CPU's version of the call, as a function and its arguments.
    twin: tuple[Any, ...] = ()
    #: The proxy that the call changes or fills, and for a change, the host copy that the twin changes.
    target: Any = None
    twins_target: Any = None


def attach(proxies: Any) -> None:
    patch(proxies, "_fast_slow_function_call", _begin, _end)


def host_copy(value: Any) -> Any:
    if upstream.proxies is None:
        return value
    if upstream.is_intermediate(value):
        func, args, kwargs = value._method_chain
        return func(*verify.host_copy(args), **verify.host_copy(kwargs))
    if upstream.is_proxy(value):
        return _fetched(value)
    if type(value) in (upstream.proxies._FunctionProxy, upstream.proxies._MethodProxy) or (
        isinstance(value, upstream.proxies._FastSlowProxyMeta)
    ):
        return value._fsproxy_slow
    return value.to_pandas() if type(value).__module__.startswith("cudf.") and is_on_gpu(value) else value


def _fetched(proxy: Any) -> Any:
    data = upstream.bare(proxy)
    if not is_table(data):
        return proxy._fsproxy_fast_to_slow()
    if not is_on_gpu(data):
        return data.copy()
    if vars(data).get(_COPY, (None,))[0] != _writes:
        vars(data)[_COPY] = _writes, proxy._fsproxy_fast_to_slow()
    return vars(data)[_COPY][1]


def _obstacle(request: Request) -> str | None:
    paths = (value for name, value in request.kwargs.items() if re.search("path|buf|con|writer", name))
    path: Any = (*request.args, *paths, None)[0]
    if _FORMATS.fullmatch(request.method) and path is not None:
        return "it writes a file"
    is_on_disk = isinstance(path, (str, os.PathLike)) and (os.path.isfile(path) or os.path.isdir(path))
    if request.function.startswith("read_") and not is_on_disk:
        return "what it reads can't be read twice"
    if any(isinstance(operand, Iterator) for operand in request.operands()) or request.method == "info":
        return "it uses up or writes to a stream"
    # These run on the GPU only if their function compiles, and such a function has no side effects.
    is_compiled = request.function in ("Series.apply", "Series.map", "DataFrame.apply", "DataFrame.map")
    if all(verify.is_inert(each) or (is_compiled and is_function(each)) for each in _operands(request)):
        return None
    return "it would run your own code twice"


def _operands(request: Request) -> list[Any]:
    """The class of an accessor or a group-by says nothing of what it holds, so its arguments stand for it."""
    earlier = _operands(request.parent) if request.parent else []
    return [*earlier, *request.args, *request.kwargs.values()]


@hook
def _begin(func: Any, /, *args: Any, **kwargs: Any) -> _Check | bool | None:
    """Returns True for a write that is not checked, since it still outdates the host copies."""
    given, site = args[upstream.first :], sites.of_caller()
    function, is_lookup = upstream.reported_name(func, args)
    if function is None or calls.local.thread.is_verifying:
        return None
    request = upstream.request(func, given)
    is_writing = upstream.is_writing(request)
    if recording.origin(site) != "user" or request.method == "__setattr__":
        return is_writing or None
    if obstacle := _obstacle(request):
        return _Check(function, is_lookup, site, obstacle, target=is_writing or None)
    target = upstream.receiver(func, given) if is_writing else None
    try:
        with verify.unnoticed():
            if isinstance(given[0], type):
                # A constructor's function fills a proxy that it has closed over, or else returns one.
                target = func.__closure__[0].cell_contents if func.__closure__ else None
                func = upstream.proxies.call_operator
            if is_writing:
                vars(upstream.bare(target)).pop(_COPY, None)
            twin = (func, verify.host_copy(given), verify.host_copy(kwargs))
            if request.method == "sample" and request.arg("random_state") is None:
                twin[1][2]["random_state"] = verify.random_state()
    except Exception as error:
        if is_from_signal_handler(error):
            raise
        obstacle = f"its data could not be copied ({journal.describe(error)})"
        return _Check(function, is_lookup, site, obstacle, target=is_writing or None)
    # The twin's method has its own copy of the frame, behind any indexer.
    changed = twin[1][1][0] if is_writing else None
    changed = changed.obj if is_writing and request.parent else changed  # type: ignore[union-attr]
    return _Check(function, is_lookup, site, None, twin, target, changed)


@hook
def _end(check: Any, answer: Any, error: BaseException | None) -> None:
    global _writes
    if check is True or check.twins_target is not None or check.target is True:
        _writes += 1
    if check is True or not isinstance(error, (Exception, type(None))) or isinstance(error, StopIteration):
        return
    if error is None and not (answer[1] and cuda.usable()):
        return
    is_counted = error is None and not check.is_lookup
    obstacle = "it gives an iterator" if error is None and isinstance(answer[0], Iterator) else check.obstacle
    if obstacle is not None or (error is not None and any(map(is_function, _arguments(check)))):
        if is_counted and obstacle:
            verify.note_unchecked(check.function, check.site, obstacle)
        return
    # A group-by or an accessor holds nothing yet. It is checked with the call that uses it.
    if error is not None or not upstream.is_intermediate(answer[0]):
        with verify.unnoticed():
            found = _compare(check, answer[0] if error is None else None, error)
        if found is not None:
            verify.note_difference(check.function, check.site, found)
    if is_counted:
        verify.note_checked()


def _arguments(check: _Check) -> list[Any]:
    given = check.twin[1]
    return [*given[1], *given[2].values()] if len(given) == 3 and type(given[2]) is dict else []


def _compare(check: _Check, result: Any, error: BaseException | None) -> differences.Difference | None:
    func, args, kwargs = check.twin
    try:
        expected, mistake = func(*args, **kwargs), None
    except Exception as raised:
        if is_from_signal_handler(raised):
            raise
        expected, mistake = None, raised
    if error is not None or mistake is not None:
        return differences.of_endings(mistake, error)
    if check.twins_target is not None:
        expected, result = (check.twins_target, expected), (check.target, result)
    elif check.target is not None:
        result = check.target
    try:
        given = verify.host_copy(result)
    except Exception as raised:
        if is_from_signal_handler(raised):
            raise
        return differences.Difference("raised", f"the GPU's result can't be read: {journal.describe(raised)}")
    found = differences.between(expected, given)
    if found is None and upstream.is_proxy(result) and isinstance(result, sys.modules["numpy"].ndarray):
        detail = "the CPU gives a NumPy array, and the GPU a stand-in for one, which breaks `numpy.ma`"
        return differences.Difference("type", detail)
    return found
