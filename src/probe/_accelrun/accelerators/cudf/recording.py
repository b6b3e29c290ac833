"""Counts each pandas call."""

import sys
from typing import Any

from ...hooks import hook, patch
from ...placement.guards.traits import is_table
from ...record import calls, journal, ownership, sites
from ...record.ownership import PLUMBING, USER
from ...runtime import config, cuda
from . import names, pickling, upstream

_accelerator = ""


def attach(proxies: Any, accelerator: str) -> None:
    global _accelerator
    _accelerator = accelerator
    patch(proxies, "_slow_function_call", _note_fallback)
    for owner in (proxies._FastSlowProxy, *proxies._FastSlowProxy.__subclasses__()):
        if "__reduce__" in vars(owner):
            patch(owner, "__reduce__", _watch_pickling, encloses=True)
    patch(proxies, "_fast_slow_function_call", _begin, _end, encloses=True, is_frame_call=True)


def origin(site: sites.Site) -> str:
    if site.is_nested or (site.through != PLUMBING and calls.local.thread.inside):
        return "nested"
    return "user" if site.through == PLUMBING else "library"


@hook
def _begin(func: Any, /, *args: Any, **kwargs: Any) -> calls.Call:
    if pickling.is_loading(func, args[upstream.first :]):
        return calls.Call(None)
    function, is_lookup = upstream.reported_name(func, args)
    return calls.Call(function, is_lookup, function and _typed_name(func, args[upstream.first :]))


def _typed_name(func: Any, given: tuple[Any, ...]) -> str | None:
    if method := upstream.method_call(func, given):
        member, subject = method[0], method[1][0]
    elif func is getattr:
        subject, member = given[:2]
    else:
        return None
    kind: Any = type(subject)
    return names.typed(kind, member, upstream.class_that_led_to(subject))


@hook
def _end(call: calls.Call, answer: Any, error: BaseException | None) -> None:
    if not call.close() or call.function is None or isinstance(error, StopIteration):
        return
    if error is not None:
        call.outcome, call.reason = "failed", journal.describe(error)
    elif not answer[1]:
        call.outcome = call.outcome or "cpu"
    elif cuda.usable():
        # cuDF answers some questions on the host. With no GPU, these are no GPU calls.
        call.outcome, call.reason = "gpu", None
    if call.outcome is None or (call.is_lookup and call.outcome != "cpu" and not _is_work(call, answer)):
        return
    site = sites.of_caller()
    call.count(_accelerator, site, origin(site))
    if error is None and config.current.stock and call.function.endswith("to_pickle"):
        _note_pickling(site)


def _is_work(lookup: calls.Call, answer: Any) -> bool:
    """A kept attribute such as `dt.quarter` is counted, and one such as `loc` or `shape` is not."""
    return lookup.outcome == "kept" and is_table(answer[0])


@hook
def _note_fallback() -> None:
    """Upstream calls this while it handles the exception that the GPU path raised."""
    reason = journal.describe(sys.exc_info()[1])
    if reason == "Exception":
        # Upstream raises this, with no words, for an iterator, an open file, or an operand that cuDF refuses.
        reason = "Exception: cuDF does not take one of its arguments"
    calls.mark("cpu", upstream.NOT_IMPLEMENTED if "Fast implementation not available" in reason else reason)


@hook
def _watch_pickling(_proxy: object) -> None:
    """Warn when a proxy is saved as it is, and stay silent when it is only copied or sent to a worker."""
    frame = sys._getframe(1).f_back
    while frame is not None and frame.f_globals.get("__name__") in ("pickle", "_accelrun.hooks"):
        frame = frame.f_back
    if frame is not None and (
        frame.f_globals.get("__name__") == "joblib.numpy_pickle"
        or ownership.classify(frame.f_code.co_filename) == USER
    ):
        _note_pickling(sites.of_caller())


def _note_pickling(site: sites.Site) -> None:
    journal.tell(
        "note",
        f"{site.place() or 'a worker'} pickles a pandas object, which then loads only where cuDF is "
        "installed. `to_parquet` writes a file that loads anywhere",
    )
