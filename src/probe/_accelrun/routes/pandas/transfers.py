"""Times the copies of frames from the GPU to the host and back, which are part of other calls' time."""

from time import perf_counter
from typing import Any

from ...base import journal
from ...base.hooks import hook, patch
from ...base.traits import is_on_gpu
from ...record import calls, sites

#: The line that last fetched a frame. The uploads that follow are the other half of its round trip.
_fetched_at: sites.Site | None = None


def attach(wrappers: Any) -> None:
    for proxy in (wrappers.DataFrame, wrappers.Series):
        patch(proxy, "_fsproxy_fast_to_slow", _begin_fetch, _end_fetch)
        patch(proxy, "_fsproxy_slow_to_fast", _begin_upload, _end_upload)


@hook
def _begin_fetch(proxy: Any) -> float:
    """Gives the time, or 0 where the frame is on that side already."""
    return perf_counter() if is_on_gpu(proxy._fsproxy_wrapped) else 0.0


@hook
def _begin_upload(proxy: Any) -> float:
    return 0.0 if is_on_gpu(proxy._fsproxy_wrapped) else perf_counter()


@hook
def _end_fetch(began: float, _result: object, error: object) -> None:
    global _fetched_at
    if began:
        _fetched_at = sites.of_caller()
        _count(_fetched_at, began, is_upload=False)


@hook
def _end_upload(began: float, _result: object, error: object) -> None:
    if began and error is None and _fetched_at is not None:
        _count(_fetched_at, began, is_upload=True)


def _count(site: sites.Site, began: float, is_upload: bool) -> None:
    thread = calls.local.thread
    if site.file is not None and calls.has_begun() and not (thread.aside or thread.worker):
        counter = journal.counter(kind="transfer", file=site.file, line=site.line)
        counter[0] += is_upload
        counter[1] += perf_counter() - began
