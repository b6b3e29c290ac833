"""Times and counts calls. Memory and disk grow with distinct call sites, never with calls."""

from __future__ import annotations

import contextlib
import os
import threading
import time
from collections.abc import Iterator
from time import perf_counter
from typing import Any, NamedTuple

from ..base import config, cuda, journal, messages
from ..request import GPU, NOT_ACCELERATED, Request
from . import gpu_memory
from .ownership import LIBRARY, PLUMBING
from .sites import Site

REASONS_PER_SITE = 5
OTHER_REASONS = "(more reasons, not kept)"
#: Past this many counters in a process, new calls are counted without their line.
COUNTER_LIMIT = 100_000
#: The GPU's memory is looked at after a call of so many seconds. A shorter one can't have filled much.
LONG_CALL = 0.005
#: The time of day at which `perf_counter` was zero.
_EPOCH = time.time() - perf_counter()


class Key(NamedTuple):
    """What the calls of one counter have in common. It is `profile::journal::CallRecord`."""

    #: What the counter's two numbers are.
    #: "call" and "stopped": how many calls finished or were interrupted, and their seconds.
    #: "running": how many are under way, and since when.
    #: "likely", in a forecast: their seconds with a GPU under `--fastest`, and as the run is set.
    kind: str
    accelerator: str | None
    function: str | None
    name: str | None
    package: str | None
    #: One of the sides in `request.py`, or "failed".
    outcome: str
    reason: str | None
    file: str | None
    line: int
    #: "user", "library" or "nested".
    origin: str
    worker: bool
    #: Whether the costs say that the CPU is faster at it.
    is_small: bool
    rewritten_as: str | None


class Thread:
    """What one thread is in the middle of."""

    __slots__ = ("aside", "call", "seconds", "worker")

    def __init__(self) -> None:
        #: The innermost open call.
        self.call: Call | None = None
        #: "starting", "rewriting" or "verifying", while the thread's calls are no part of the script.
        self.aside: str | None = None
        #: The running total of counted time, which an open call leaves out of its own.
        self.seconds = 0.0
        #: Whether its time runs beside the main thread's, and so is no part of the wall time.
        self.worker = not in_main_process() or threading.current_thread() != threading.main_thread()


class Call:
    """A call under way. Making one starts its clock, and makes it the thread's innermost."""

    side = NOT_ACCELERATED
    reason: str | None = None
    #: Whether the costs say that the CPU is faster at it.
    is_small = False
    rewritten_as: str | None = None
    seconds = 0.0
    #: The counter that shows it as under way.
    running: journal.Counter | None = None

    def __init__(self, request: Request, site: Site) -> None:
        thread = self.thread = local.thread
        outer = self.outer = thread.call
        self.request, self.site, self.origin = request, site, _origin(request, site, outer)
        #: The innermost open call that is no frame's: this one, or one around it.
        self.model_call: Request | None = request
        if request.is_frame_call:
            self.model_call = outer.model_call if outer else None
        is_a_part = self.origin == "nested" and request.accelerator is None
        self.is_counted = config.current.profile and request.reported is not None and not is_a_part
        thread.call = self
        self.restart_clock()

    def restart_clock(self) -> None:
        self._began = perf_counter() - self.thread.seconds

    def go_to(self, side: str, reason: str | None) -> None:
        """The journal shows the call as running there, in case the process is killed before it ends."""
        self.side, self.reason = side, reason
        self._stop_running()
        if self.is_counted and self.origin != "nested":
            self.running = self.counter("running")
            self.running[0] += 1.0
            self.running[1] = _EPOCH + self._began + self.thread.seconds

    def _stop_running(self) -> None:
        if self.running is not None:
            self.running[0] -= 1.0
            self.running = None

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """The block's time is not the call's."""
        self.thread.call, began = self.outer, perf_counter()
        try:
            yield
        finally:
            self.thread.call = self
            self._began += perf_counter() - began

    def close(self) -> None:
        self._stop_running()
        self.thread.call = self.outer
        if config.current.synchronize:
            cuda.synchronize()
        seconds = perf_counter() - self.thread.seconds - self._began
        self.seconds = seconds if seconds > 0.0 else 0.0

    def count(self, kind: str = "call") -> None:
        counter = self.counter(kind)
        # No lock is needed: Python changes threads only at calls and loops, and these lines have neither.
        counter[0] += 1.0
        counter[1] += self.seconds
        if self.origin != "nested":
            _leave_out(self.thread, self.seconds)
            if self.side == GPU and self.seconds > LONG_CALL:
                gpu_memory.note()

    def counter(self, kind: str) -> journal.Counter:
        key = self.key(kind)
        return _counters.get(key) or _new_counter(Key(*key))

    def key(self, kind: str) -> tuple[Any, ...]:
        """A `Key` equals the tuple of its fields, which is several times cheaper to make."""
        request, site = self.request, self.site
        return (
            kind,
            request.accelerator,
            request.reported,
            request.typed,
            request.package,
            self.side,
            self.reason,
            site.file,
            site.line,
            self.origin,
            self.thread.worker,
            self.is_small,
            self.rewritten_as,
        )


class Again:
    """Counts further calls that are just like one which has ended, and that make no calls of their own."""

    def __init__(self, call: Call, is_counted: bool) -> None:
        self._key, self._is_counted = Key(*call.key("call")), is_counted

    def count(self, seconds: float) -> None:
        if self._is_counted:
            counter = _counters.get(self._key) or _new_counter(self._key)
            counter[0] += 1.0
            counter[1] += seconds
            local.thread.seconds += seconds

    def count_failed(self, error: BaseException) -> None:
        if self._is_counted and isinstance(error, Exception):
            _new_counter(self._key._replace(outcome="failed", reason=messages.describe(error)))[0] += 1.0


def _origin(request: Request, site: Site, outer: Call | None) -> str:
    """Whose call it is. Where a search or a pipeline calls an estimator, that is still the user's call."""
    if is_nested(site, outer, request.is_frame_call):
        return "nested"
    if request.is_frame_call:
        return "user" if site.through == PLUMBING else "library"
    return "library" if site.through == LIBRARY and not request.is_users_object else "user"


def is_nested(site: Site, outer: Call | None, is_frame_call: bool) -> bool:
    """Whether a call is a part of an open one. One that a function of the user's makes never is.

    A call on a frame is part of any library's call. A model's call is only part of an accelerated model's.
    """
    for _ in range(site.open_calls):
        if outer is None:
            break
        around, outer = outer.request, outer.outer
        if around.library and (is_frame_call or (around.accelerator and not around.is_frame_call)):
            return True
    return site.is_nested


def _leave_out(thread: Thread, seconds: float) -> None:
    """Take time that has been counted out of the calls that are open around it."""
    thread.seconds += seconds
    call = thread.call
    while call is not None:
        if call.running is not None:
            call.running[1] += seconds
        call = call.outer


def _new_counter(key: Key) -> journal.Counter:
    if len(_counters) >= COUNTER_LIMIT:
        key = key._replace(file=None, line=0)
    if key.reason is not None:
        seen = _reasons.setdefault((key.function, key.outcome, key.file, key.line), set())
        if key.reason in seen or len(seen) < REASONS_PER_SITE:
            seen.add(key.reason)
        else:
            key = key._replace(reason=OTHER_REASONS)
    if key not in _counters:
        if key.reason == cuda.FORKED or (cuda.is_lost_to_fork() and key.accelerator):
            journal.tell("forked", "")
        _counters[key] = journal.append(key._asdict())
    return _counters[key]


class _Local(threading.local):
    def __init__(self) -> None:
        self.thread = Thread()


def in_main_process() -> bool:
    return os.getpid() == _main_pid


_main_pid: int | None = None
_has_begun = False
_counters: dict[tuple[object, ...], journal.Counter] = {}
_reasons: dict[tuple[object, ...], set[str]] = {}
local = _Local()


def make_main() -> None:
    global _main_pid
    _main_pid = os.getpid()
    local.thread = Thread()


def count_as_a_worker(is_one: bool) -> None:
    local.thread.worker = is_one


def begin() -> None:
    """From now on, calls are the script's. Those that RAPIDS made while it loaded were start-up."""
    global _has_begun
    _has_begun = True


def has_begun() -> bool:
    return _has_begun


@contextlib.contextmanager
def aside(activity: str) -> Iterator[None]:
    """Within this block, this thread's calls are made as written, and not counted."""
    thread = local.thread
    before, thread.aside = thread.aside, activity
    try:
        yield
    finally:
        thread.aside = before


@contextlib.contextmanager
def starting_up(for_workers: bool = False) -> Iterator[None]:
    """For a block that loads RAPIDS. Once the script has begun, the report gives its time as start-up."""
    thread, at, began = local.thread, time.time(), perf_counter()
    is_late = _has_begun and thread.aside is None
    try:
        with aside("starting"):
            yield
    finally:
        if is_late:
            seconds = perf_counter() - began
            _leave_out(thread, seconds)
            record = {"kind": "late_start", "at": at, "worker": thread.worker, "for_workers": for_workers}
            journal.append(record)[1] = seconds


def start_new_journal() -> None:
    """Count from nothing, in a new file, as a process other than the main one."""
    journal.start_new_file()
    _counters.clear()
    local.thread.worker = True
    call = local.thread.call
    while call is not None:
        # That counter is the parent's.
        call.running, call = None, call.outer


os.register_at_fork(after_in_child=start_new_journal)
