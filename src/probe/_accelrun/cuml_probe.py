"""Records the calls that go through cuml.accel's proxy estimators."""

from __future__ import annotations

import functools
import sys
from typing import Any

from . import calls, cuda
from .cudf_probe import FORK_SERVER
from .ownership import LIBRARY
from .sites import drop_frame, locate

#: While true, every call takes the CPU path.
hold_back = False
#: Estimator classes that a third-party library has made for its own use.
_made_by_libraries: set[type] = set()


def attach(proxies: Any) -> None:
    """Patch `cuml.accel.estimator_proxy`.

    `_call_method` spans the whole call, validation and transfers included. The profiler's two
    entry points say which way it went.
    """
    base, profilers = proxies.ProxyBase, proxies.profilers
    unsupported = proxies.UnsupportedOnGPU
    construct, call_method = base.__init__, base._call_method
    track_gpu, track_cpu = profilers.track_gpu_call, profilers.track_cpu_call

    def on_gpu(*args: Any, **kwargs: Any) -> Any:
        if hold_back:
            raise unsupported(FORK_SERVER)
        calls.local.thread.outcome = "gpu"
        return track_gpu(*args, **kwargs)

    def on_cpu(*args: Any, **kwargs: Any) -> Any:
        thread = calls.local.thread
        reason = kwargs.get("reason")
        thread.outcome, thread.reason = "cpu", calls.shorten(str(reason)) if reason else None
        return track_cpu(*args, **kwargs)

    @functools.wraps(construct)
    def constructed(self: Any, *args: Any, **kwargs: Any) -> None:
        if locate(sys._getframe(1))[2] == LIBRARY:
            _made_by_libraries.add(type(self))
        try:
            construct(self, *args, **kwargs)
        except BaseException as error:
            drop_frame(error)
            raise

    @functools.wraps(call_method)
    def tracked(self: Any, method: str, /, *args: Any, **kwargs: Any) -> Any:
        thread = calls.local.thread
        outer = thread.outcome, thread.reason
        thread.outcome = thread.reason = None
        thread.depth += 1
        start = calls.clock() - thread.seconds
        try:
            return call_method(self, method, *args, **kwargs)
        except BaseException as error:
            thread.outcome, thread.reason = "failed", calls.describe(error)
            drop_frame(error)
            raise
        finally:
            thread.depth -= 1
            # `set_output` and its like only change settings.
            if not method.startswith("set_"):
                _finish(thread, type(self), method, max(calls.clock() - thread.seconds - start, 0.0))
            thread.outcome, thread.reason = outer

    profilers.track_gpu_call, profilers.track_cpu_call = on_gpu, on_cpu
    base.__init__, base._call_method = constructed, tracked
    calls.hooked.add("cuml")


def _finish(thread: calls.Thread, owner: type, method: str, seconds: float) -> None:
    outcome = thread.outcome
    if outcome is None or not calls.live or (outcome == "gpu" and not cuda.usable()):
        return
    file, line, through, inside = locate(sys._getframe(2))
    if inside:
        origin = "nested"
    elif through == LIBRARY and owner in _made_by_libraries:
        origin = "library"
    else:
        # A search or a pipeline calls the estimator, but the user chose its parameters.
        origin = "user"
    name = f"{owner.__name__}.{method}"
    calls.count(thread, ("cuml", name, outcome, thread.reason, file, line, origin), seconds)
