"""Sends each pandas call where `place` says, lets guards see the GPU's result, and rescues a failed call."""

import functools
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

from ...hooks import Instead, hook, is_from_signal_handler, patch
from ...placement import Placement, Request
from ...placement.guards.traits import is_on_gpu
from ...record import calls, journal, sites
from ...record.ownership import USER
from ...runtime import cuda
from . import objects, upstream


class _Offered(NamedTuple):
    """A call that upstream is about to try on the GPU."""

    func: Any
    given: tuple[Any, ...]
    placed: Placement
    #: The exception that the script is handling, if any.
    handled: BaseException | None


_place: Callable[[Request], Placement]


def attach(proxies: Any, place: Callable[[Request], Placement]) -> None:
    global _place
    _place = place
    patch(proxies, "_fast_slow_function_call", _begin, _end)


@hook
def _begin(func: Any, /, *args: Any, **kwargs: Any) -> Instead | _Offered | None:
    given = args[upstream.first :]
    if func is getattr and isinstance(given[0], type):
        # Upstream is looking a property up on a class, once for the whole run.
        return None
    owner, frame = sites.nearest_caller()
    file = frame and frame.f_code.co_filename
    request = upstream.request(func, given, is_by_library=owner != USER, file=file)
    placed = _place(request)
    if placed.cpu_reason == cuda.FORKED:
        calls.mark("cpu", cuda.FORKED)
        return Instead(_on_pandas)
    if placed.cpu_reason is not None:
        calls.mark("kept", placed.cpu_reason)
        shortcut = placed.guards[0].shortcut if placed.guards and is_on_gpu(request.data) else None
        quick = None if shortcut is None else functools.partial(shortcut, request)
        return Instead(functools.partial(_keep, placed.cpu_reason, quick))
    if upstream.is_writing(request):
        objects.stop_sharing(upstream.receiver(func, given), request)
    return _Offered(func, given, placed, sys.exc_info()[1])


@hook
def _end(call: _Offered, answer: Any, error: BaseException | None) -> Instead | tuple[Any, bool] | None:
    if error is not None:
        return _rescue(call, error)
    result, is_from_gpu = answer
    if not is_from_gpu:
        return None
    objects.make_gaps_floats(result)
    if not call.placed.guards:
        return None
    request, bare = upstream.request(call.func, call.given), upstream.bare(result)
    with upstream.real_pandas():
        for guard in call.placed.guards:
            try:
                bare = guard.mend(request, bare) if guard.mend else bare
                is_wrong = guard.is_wrong and guard.is_wrong(request, bare)
            except Exception as fault:
                if is_from_signal_handler(fault):
                    raise
                is_wrong = True
            if is_wrong:
                calls.mark("kept", guard.why)
                return Instead(_on_pandas)
    if bare is request.subject and bare is not None:
        return call.given[1][0], True
    return (result if upstream.is_intermediate(result) else _wrapped(bare, call.func, call.given, {})), True


def _rescue(call: _Offered, error: BaseException) -> Instead | None:
    """Upstream falls back when the GPU raises, but not when its result then can't be wrapped or fetched."""
    entry = error.__traceback__ and error.__traceback__.tb_next
    if isinstance(error, Exception) and entry and entry.tb_frame.f_code.co_name == "_maybe_wrap_result":
        calls.mark("cpu", journal.describe(error))
        return Instead(_on_pandas)
    # A real mistake was raised by pandas while upstream handled the GPU's complaint, which is left out.
    link = error
    while link.__context__ is not None and link.__context__ is not call.handled:
        entry = link.__context__.__traceback__
        if entry and entry.tb_frame.f_code.co_name == "_fast_slow_function_call":
            BaseException.__dict__["__context__"].__set__(link, call.handled)
            break
        link = link.__context__
    return None


def _keep(reason: str, shortcut: Callable[[], Any] | None, func: Any, /, *args: Any, **kwargs: Any) -> Any:
    if shortcut is not None:
        try:
            with upstream.real_pandas():
                return _wrapped(shortcut(), func, args[upstream.first :], kwargs), False
        except Exception as fault:
            if is_from_signal_handler(fault):
                raise
    result, _ = _on_pandas(func, *args, **kwargs)
    if upstream.is_intermediate(result):
        vars(result)[upstream.KEPT] = reason
    return result, False


def _on_pandas(func: Any, /, *args: Any, **kwargs: Any) -> tuple[Any, bool]:
    """The dispatcher's CPU path."""
    given = args[upstream.first :]
    slow_args, slow_kwargs = upstream.proxies._slow_arg(given), kwargs and upstream.proxies._slow_arg(kwargs)
    with upstream.real_pandas():
        result = func(*slow_args, **slow_kwargs)
    try:
        return _wrapped(result, func, given, kwargs), False
    except Exception:
        return result, False


def _wrapped(result: Any, func: Any, given: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    return upstream.proxies._maybe_wrap_result(result, func, *given, **kwargs)
