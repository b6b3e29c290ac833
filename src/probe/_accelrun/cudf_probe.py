"""Records the calls that go through cudf.pandas's proxies."""

from __future__ import annotations

import functools
import inspect
import sys
from collections.abc import Callable
from time import perf_counter
from typing import Any

from . import calls, config, cuda
from .ownership import PLUMBING, USER, classify
from .sites import drop_frame, locate

FORK_SERVER = "a fork server leaves CUDA to its children"
MISSING = "cuDF does not implement this"
#: While true, every call takes the CPU path.
hold_back = False


def attach(proxies: Any) -> None:
    """Patch `cudf.pandas.fast_slow_proxy`, before its wrappers import the hook by name."""
    dispatch = proxies._fast_slow_function_call
    announce_fallback = proxies._slow_function_call
    to_gpu = proxies._fast_arg
    call_operator = proxies.call_operator
    method_type, proxy_type = proxies._MethodProxy, proxies._FastSlowProxy
    # From 25.12 a parameter stands between the function and its arguments.
    first = len(inspect.signature(dispatch).parameters) - 3
    if first not in (0, 1) or "cudf.pandas._wrappers.pandas" in sys.modules:
        raise TypeError("_fast_slow_function_call has an unknown form, or is already in use")
    local, count = calls.local, calls.count

    def identify(func: Any, args: tuple[Any, ...]) -> tuple[str | None, bool]:
        """The call's name as upstream's table has it, and whether it is an attribute look-up."""
        subject = args[first]
        if func is call_operator:
            if type(subject) is method_type:
                return subject._fsproxy_slow.__qualname__, False
            return subject.__name__, False
        if isinstance(subject, type):
            return (None if func is getattr else subject.__name__), False
        if func is getattr:
            attribute = args[first + 1]
        elif func.__name__ == "<lambda>":
            attribute = func.__code__.co_names[-1]
        else:
            return f"numpy.{func.__self__.__name__}", False
        return (None if attribute.startswith("_") else f"{type(subject).__name__}.{attribute}"), True

    def finish(thread: calls.Thread, func: Any, args: tuple[Any, ...], outcome: str, seconds: float) -> None:
        try:
            name, is_lookup = identify(func, args)
        except Exception:
            name, is_lookup = "(unnamed pandas call)", False
        if name is None or (is_lookup and outcome != "cpu"):
            return
        file, line, through, inside = locate(sys._getframe(2))
        if inside or (through != PLUMBING and thread.in_estimator):
            origin = "nested"
        else:
            origin = "user" if through == PLUMBING else "library"
        reason = None if outcome == "gpu" else thread.reason
        count(thread, ("cudf", name, outcome, reason, file, line, origin), seconds)

    @functools.wraps(dispatch)
    def tracked(func: Any, /, *args: Any, **kwargs: Any) -> Any:
        thread = local.thread
        outer_reason = thread.reason
        outcome = None
        thread.depth += 1
        start = perf_counter() - thread.seconds
        try:
            answer = dispatch(func, *args, **kwargs)
        except BaseException as error:
            if not isinstance(error, StopIteration):
                outcome, thread.reason = "failed", calls.describe(error)
            drop_frame(error)
            raise
        else:
            if not answer[1]:
                outcome = "cpu"
            elif cuda.usable():
                # cuDF answers some questions on the host. With no GPU, these are no GPU calls.
                outcome = "gpu"
            return answer
        finally:
            thread.depth -= 1
            if outcome is not None and calls.live:
                end = calls.clock() if config.current.synchronize else perf_counter()
                finish(thread, func, args, outcome, max(end - thread.seconds - start, 0.0))
            thread.reason = outer_reason

    def falling_back() -> None:
        reason = calls.describe(sys.exc_info()[1])
        local.thread.reason = MISSING if "Fast implementation not available" in reason else reason
        announce_fallback()

    def refuse_gpu(argument: Any) -> Any:
        if hold_back:
            raise NotImplementedError(FORK_SERVER)
        return to_gpu(argument)

    if hold_back:
        proxies._fast_arg = refuse_gpu
    proxies._fast_slow_function_call = tracked
    proxies._slow_function_call = falling_back
    calls.hooked.add("cudf")
    for owner in (proxy_type, *proxy_type.__subclasses__()):
        if "__reduce__" in vars(owner):
            owner.__reduce__ = _watch_pickling(owner.__reduce__)


def _watch_pickling(reduce: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Warn when a proxy is saved, and stay silent when it is only copied or sent to a worker."""

    @functools.wraps(reduce)
    def watched(self: Any) -> Any:
        caller = frame = sys._getframe(1)
        while frame.f_back is not None and frame.f_globals.get("__name__") == "pickle":
            frame = frame.f_back
        by_joblib = frame.f_globals.get("__name__") == "joblib.numpy_pickle"
        if by_joblib or classify(frame.f_code.co_filename) == USER:
            calls.note_pickling(*locate(caller)[:2])
        return reduce(self)

    return watched
