"""Counts finished calls. Memory and disk grow with distinct call sites, never with calls."""

from __future__ import annotations

import os
import threading
from time import perf_counter

from . import config, cuda, journal

REASON_LENGTH = 240
REASONS_PER_SITE = 5
OTHER_REASONS = "(more reasons, not kept)"
#: Past this many counters in a process, new calls are counted without their line.
COUNTER_LIMIT = 50_000

#: Accelerator, function, outcome, reason, file, line, origin.
Key = tuple[str, str, str, str | None, str | None, int, str]


class Thread:
    """What one thread is in the middle of."""

    __slots__ = ("depth", "in_estimator", "outcome", "reason", "seconds", "worker")

    def __init__(self) -> None:
        #: How many tracked calls are open.
        self.depth = 0
        #: Whether a CPU-only estimator is being timed.
        self.in_estimator = False
        #: What the accelerator said of the innermost open call.
        self.outcome: str | None = None
        self.reason: str | None = None
        #: The running total of timed calls, which an enclosing call leaves out of its own time.
        self.seconds = 0.0
        #: Whether its time runs beside the main thread's, and so is no part of the wall time.
        self.worker = not in_main_process or threading.current_thread() != threading.main_thread()


class _Local(threading.local):
    def __init__(self) -> None:
        self.thread = Thread()


in_main_process = False
#: False while RAPIDS loads: its own calls then are start-up, not the script's.
live = False
#: The accelerators whose calls this process can see.
hooked: set[str] = set()
local = _Local()
_reasons: dict[tuple[str, str | None, int], set[str]] = {}


def become_main() -> None:
    global in_main_process
    in_main_process = True
    local.thread = Thread()


def is_timing() -> bool:
    return local.thread.in_estimator


def clock() -> float:
    if config.current.synchronize:
        cuda.synchronize()
    return perf_counter()


def shorten(text: str) -> str:
    """Exception text can hold the user's data, so only its beginning is kept."""
    text = " ".join(text[: 4 * REASON_LENGTH].split())
    return text if len(text) <= REASON_LENGTH else text[: REASON_LENGTH - 1] + "…"


def describe(error: BaseException | None) -> str:
    try:
        text = str(error)
    except Exception:
        text = ""
    return shorten(f"{type(error).__name__}: {text}" if text else type(error).__name__)


def count(thread: Thread, key: Key, seconds: float) -> None:
    counter = journal.counters.get((key, thread.worker)) or _open(key, thread.worker)
    # No lock: Python changes threads only at calls and loops, and these two lines have neither.
    counter[0] += 1.0
    counter[1] += seconds
    if key[6] != "nested":
        thread.seconds += seconds


def _open(key: Key, worker: bool) -> journal.Counter:
    accelerator, function, outcome, reason, file, line, origin = key
    if len(journal.counters) >= COUNTER_LIMIT:
        file, line = None, 0
    if reason is not None:
        seen = _reasons.setdefault((function, file, line), set())
        if reason in seen or len(seen) < REASONS_PER_SITE:
            seen.add(reason)
        else:
            reason = OTHER_REASONS
    bounded = ((accelerator, function, outcome, reason, file, line, origin), worker)
    counter = journal.counters.get(bounded)
    if counter is None:
        if cuda.lost_to_fork and outcome != "cpu_only":
            journal.tell("forked", "")
        if function.endswith("to_pickle") and outcome != "failed":
            note_pickling(file, line)
        counter = journal.counters[bounded] = journal.append(
            {
                "kind": "call",
                "accelerator": accelerator,
                "function": function,
                "outcome": outcome,
                "reason": reason,
                "file": file,
                "line": line,
                "origin": origin,
                "worker": worker,
            }
        )
    return counter


def note_pickling(file: str | None, line: int) -> None:
    journal.tell("pickled", f"{os.path.basename(file)}:{line}" if file else "a worker")


def _after_fork() -> None:
    global in_main_process
    in_main_process = False
    local.thread.worker = True


os.register_at_fork(after_in_child=_after_fork)
