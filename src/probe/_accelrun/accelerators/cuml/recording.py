"""Counts each call of an accelerated estimator."""

import weakref
from typing import Any

from ...hooks import Arguments, hook, patch
from ...record import calls, journal, sites
from ...record.ownership import LIBRARY
from ...runtime import cuda
from . import placing

#: The estimators that a third-party library has made for its own use, and their clones, by `id`.
_made_by_libraries: weakref.WeakValueDictionary[int, object] = weakref.WeakValueDictionary()
_accelerator = ""


def attach(proxies: Any, accelerator: str) -> None:
    """`_call_method` spans a call, transfers included. The profiler's functions say which way it went."""
    global _accelerator
    _accelerator = accelerator
    patch(proxies.profilers, "track_gpu_call", _note_gpu)
    patch(proxies.profilers, "track_cpu_call", _note_cpu)
    patch(proxies.ProxyBase, "__init__", _note_maker, encloses=True)
    patch(proxies.ProxyBase, "__sklearn_clone__", after=_note_cloning)
    patch(proxies.ProxyBase, "_call_method", _begin, _end, encloses=True)


def origin(site: sites.Site, estimator: object) -> str:
    """Where a search or a pipeline calls the user's estimator, the user still chose its parameters."""
    if site.is_nested:
        return "nested"
    return "library" if site.through == LIBRARY and id(estimator) in _made_by_libraries else "user"


@hook
def _begin(estimator: object, method: str, /, *args: Any, **kwargs: Any) -> tuple[calls.Call, object]:
    calls.wait_for_gpu()
    # `set_output` and its like only change settings.
    name = None if method.startswith("set_") else f"{type(estimator).__name__}.{method}"
    return calls.Call(name), estimator


@hook
def _end(begun: tuple[calls.Call, object], _result: object, error: BaseException | None) -> None:
    call, estimator = begun
    if not call.close() or call.function is None:
        return
    if error is not None:
        call.outcome, call.reason = "failed", journal.describe(error)
    elif call.outcome == "cpu" and (reason := placing.kept_because(estimator)):
        call.outcome, call.reason = "kept", reason
    if call.outcome is None or (call.outcome == "gpu" and not cuda.usable()):
        return
    site = sites.of_caller(is_model=True)
    call.count(_accelerator, site, origin(site, estimator))


@hook
def _note_gpu(*args: Any, **kwargs: Any) -> None:
    calls.mark("gpu", None)


@hook
def _note_cpu(*args: Any, reason: object = None, **kwargs: Any) -> None:
    calls.mark("cpu", journal.shorten(str(reason)) if reason else None)


@hook
def _note_maker(estimator: object, /, *args: Any, **kwargs: Any) -> None:
    note_made(estimator, sites.of_caller())


@hook
def _note_cloning(given: Arguments, clone: object, error: object) -> None:
    if error is None:
        note_clone(given.args[0], clone)


def note_made(estimator: object, site: sites.Site) -> None:
    if site.through == LIBRARY:
        _made_by_libraries[id(estimator)] = estimator


def note_clone(original: object, clone: object) -> None:
    if id(original) in _made_by_libraries:
        _made_by_libraries[id(clone)] = clone
