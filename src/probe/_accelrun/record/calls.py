"""Times and counts calls. Memory and disk grow with distinct call sites, never with calls."""

from __future__ import annotations

import contextlib
import os
import threading
import time
from collections.abc import Iterator
from time import perf_counter
from typing import NamedTuple

from ..runtime import config, cuda
from . import gpu_memory, journal
from .sites import Site

REASONS_PER_SITE = 5
OTHER_REASONS = "(more reasons, not kept)"
#: Past this many counters in a process, new calls are counted without their line.
COUNTER_LIMIT = 50_000
#: The GPU's memory is looked at after a call of so many seconds. A shorter one can't have filled much.
LONG_CALL = 0.005


class Key(NamedTuple):
    """What the calls of one counter have in common. It is `profile::journal::CallRecord`."""

    #: None for an estimator that no accelerator stands in for.
    accelerator: str | None
    function: str | None
    #: The function as the user knows it, where that is another name.
    name: str | None
    #: For an estimator that is not accelerated, its library. None for the user's own.
    package: str | None
    #: "gpu", "cpu" (a fallback), "kept", "failed" or "cpu_only".
    outcome: str | None
    reason: str | None
    file: str | None
    line: int
    #: "user", "library" or "nested".
    origin: str
    worker: bool
    #: Whether the costs say that the CPU is faster at it.
    is_small: bool


class LeftToCpu(NamedTuple):
    accelerator: str | None
    #: "kept", "cpu" or "cpu_only", as in a `Key`.
    outcome: str
    reason: str | None


class Thread:
    """What one thread is in the middle of."""

    __slots__ = ("call", "inside", "is_verifying", "on_cpu", "own_estimator", "seconds", "worker")

    def __init__(self) -> None:
        #: The innermost open call.
        self.call: Call | None = None
        #: The library whose estimator is being timed on the CPU, if one is.
        self.inside: str | None = None
        #: The user's own estimator that is being timed. Its calls of its own methods are part of that.
        self.own_estimator: object = None
        #: Whether it is working out a call a second time, which is no part of the run.
        self.is_verifying = False
        #: Set under `--fastest`, for an estimator's call that is about to be made on the CPU.
        self.on_cpu: LeftToCpu | None = None
        #: The running total of counted calls, which an enclosing call leaves out of its own time.
        self.seconds = 0.0
        #: Whether its time runs beside the main thread's, and so is no part of the wall time.
        self.worker = not in_main_process() or threading.current_thread() != threading.main_thread()


class Call:
    """A call under way. Making one starts its clock, and makes it the thread's innermost."""

    package: str | None = None
    outcome: str | None = None
    reason: str | None = None
    #: For a call that is offered to the GPU: its seconds on the CPU, and whether the GPU is faster.
    estimate: tuple[float, bool] | None = None
    #: In a forecast: the counter of calls like this one, and that of their seconds with a GPU.
    counters: tuple[journal.Counter, journal.Counter]

    def __init__(self, function: str | None, is_lookup: bool = False, name: str | None = None) -> None:
        #: A call with no function is not counted. An attribute's look-up is counted only if it falls back.
        self.function, self.is_lookup, self.name = function, is_lookup, name
        thread = self.thread = local.thread
        self.outer, thread.call = thread.call, self
        self.seconds = thread.seconds - perf_counter()

    def close(self) -> bool:
        """Stop the clock. Returns whether calls are being recorded."""
        self.thread.call = self.outer
        if _is_recording and config.current.synchronize:
            cuda.synchronize()
        self.seconds += perf_counter() - self.thread.seconds
        return _is_recording and not self.thread.is_verifying

    def count(
        self, accelerator: str | None, site: Site, origin: str, likely: tuple[float, float] | None = None
    ) -> None:
        """In a forecast, `likely` are its seconds with a GPU: as the run is set, and under `--fastest`."""
        thread, seconds = self.thread, self.seconds if self.seconds > 0.0 else 0.0
        # A `Key` equals the tuple of its fields, which is several times cheaper to make.
        key = (
            accelerator,
            self.function,
            self.name,
            self.package,
            self.outcome,
            self.reason,
            site.file,
            site.line,
            origin,
            thread.worker,
            self.estimate is not None and not self.estimate[1],
        )
        counter = _counters.get(key) or _open(Key(*key))
        # No lock is needed: Python changes threads only at calls and loops, and these lines have neither.
        counter[0] += 1.0
        counter[1] += seconds
        if origin != "nested":
            thread.seconds += seconds
            if likely is not None:
                with_gpu = _likely.get(key) or _open_likely(Key(*key))
                with_gpu[0] += likely[1]
                with_gpu[1] += likely[0]
                self.counters = counter, with_gpu
            elif self.outcome == "gpu":
                _compare(seconds, self.estimate)
                if seconds > LONG_CALL:
                    gpu_memory.note()

    def count_another(self, seconds: float, likely: float, likely_if_fastest: float) -> None:
        """For a forecast: count a later call of the same thread that went just as this one did."""
        counter, with_gpu = self.counters
        counter[0] += 1.0
        counter[1] += seconds
        with_gpu[0] += likely_if_fastest
        with_gpu[1] += likely
        self.thread.seconds += seconds


def _compare(seconds: float, estimate: tuple[float, bool] | None) -> None:
    """Add up what the GPU's calls would take on the CPU, and what those that are faster there have lost."""
    counter = journal.counter(kind="estimate")
    on_cpu, is_gpu_faster = estimate or (seconds, True)
    counter[0] += on_cpu
    counter[1] += 0.0 if is_gpu_faster else max(seconds - on_cpu, 0.0)


class _Local(threading.local):
    def __init__(self) -> None:
        self.thread = Thread()


def in_main_process() -> bool:
    return os.getpid() == _main_pid


_main_pid: int | None = None
_is_recording = False
_counters: dict[tuple[object, ...], journal.Counter] = {}
_likely: dict[tuple[object, ...], journal.Counter] = {}
_reasons: dict[tuple[object, ...], set[str]] = {}
local = _Local()


def start(is_main: bool = False) -> None:
    """Record from now on. The calls that RAPIDS made while it loaded are start-up, not the script's."""
    global _is_recording, _main_pid
    _is_recording = True
    if is_main:
        _main_pid = os.getpid()
        local.thread = Thread()


def is_recording() -> bool:
    return _is_recording


@contextlib.contextmanager
def starting_up() -> Iterator[None]:
    """For a block that loads RAPIDS after the script has begun. Its time is taken out of any open call."""
    global _is_recording
    thread, at, began = local.thread, time.time(), perf_counter()
    was_recording, _is_recording = _is_recording, False
    try:
        yield
    finally:
        seconds = perf_counter() - began
        thread.seconds += seconds
        _is_recording = was_recording
        journal.append({"kind": "late_start", "at": at, "worker": thread.worker})[1] = seconds


def mark(outcome: str | None, reason: str | None) -> None:
    """Keep what the accelerator says of the innermost open call."""
    if (call := local.thread.call) is not None:
        call.outcome, call.reason = outcome, reason


def leave_to_cpu(how: LeftToCpu | None) -> None:
    """Say how the estimator's call that is about to be timed came to be on the CPU, or that it is over."""
    local.thread.on_cpu = how


def wait_for_gpu() -> None:
    if config.current.synchronize:
        cuda.synchronize()


def _open(key: Key) -> journal.Counter:
    if len(_counters) >= COUNTER_LIMIT:
        key = key._replace(file=None, line=0)
    if key.reason is not None:
        seen = _reasons.setdefault((key.function, key.file, key.line), set())
        if key.reason in seen or len(seen) < REASONS_PER_SITE:
            seen.add(key.reason)
        else:
            key = key._replace(reason=OTHER_REASONS)
    if key not in _counters:
        if cuda.is_lost_to_fork() and key.outcome != "cpu_only":
            journal.tell("forked", "")
        _counters[key] = journal.append({"kind": "call", **key._asdict()})
    return _counters[key]


def _open_likely(key: Key) -> journal.Counter:
    if len(_likely) >= COUNTER_LIMIT:
        key = key._replace(file=None, line=0)
    if key not in _likely:
        _likely[key] = journal.append({"kind": "likely", **key._asdict()})
    return _likely[key]


def start_new_journal() -> None:
    """Count from nothing, in a new file, as a process other than the main one."""
    journal.start_new_file()
    _counters.clear()
    _likely.clear()
    local.thread.worker = True


os.register_at_fork(after_in_child=start_new_journal)
