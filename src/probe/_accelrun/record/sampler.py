"""Finds out where the main thread spends the time that is in no counted call, by looking at its stack.

It uses a thread that `threading` does not know of, and neither signals nor tracing, so a script's own
handlers, a debugger and coverage work as they would without it.
"""

import _thread
import collections
import ctypes
import gc
import os
import signal
import sys
import time
import traceback
from types import FrameType

from ..base import journal
from ..base.hooks import hook, patch
from . import calls, sites
from .ownership import PLUMBING, PROBE

SECONDS_BETWEEN = 0.01
#: Past this many lines and packages, new samples are kept without their line.
MOST_COUNTERS = 5_000
#: A thread whose innermost frame is in one of these packages waits for others.
_WAITING = "concurrent joblib loky multiprocessing queue selectors subprocess threading".split()
#: The package that runs a notebook's cells.
_KERNEL = "ipykernel"

# These are bound now, since gevent and debuggers replace them.
_start_thread, _new_lock, _sleep = _thread.start_new_thread, _thread.allocate_lock, time.sleep
_current_frames = sys._current_frames


class Sampler:
    def __init__(self, takes_imports_out_of_calls: bool = False) -> None:
        self._takes_imports_out_of_calls = takes_imports_out_of_calls
        self._own_id = 0
        self._watched, self._watched_id = calls.local.thread, _thread.get_ident()
        #: The sampling thread runs while the first is held, and holds the second until it ends.
        self._keep_going, self._running = _new_lock(), _new_lock()
        self._task = ""
        self._is_held_for_a_fork = False
        self._last, self._last_look = self._uncounted_seconds(), time.perf_counter()
        self._counters: dict[tuple[object, ...], journal.Counter] = {}
        self._last_charges: collections.deque[tuple[journal.Counter, float]] = collections.deque(maxlen=100)

    def _uncounted_seconds(self) -> float:
        return time.perf_counter() - self._watched.seconds

    def _new_seconds(self) -> float:
        """The uncounted time since the last sample.

        A sample can fall between a call's end and its counting. What it was charged is then taken back.
        """
        now = self._uncounted_seconds()
        seconds, self._last = now - self._last, now
        while seconds < 0 and self._last_charges:
            counter, charged = self._last_charges.pop()
            counter[1] -= min(charged, -seconds)
            seconds = min(seconds + charged, 0.0)
        return seconds

    @hook
    def start(self) -> None:
        # From Python 3.12 on, a fork warns if the process has a second thread.
        os.register_at_fork(before=self._before_fork, after_in_parent=self._after_fork)
        # Tools that dump the stacks look each of these threads up in `threading`.
        patch(sys, "_current_frames", after=self._leave_out_own_thread)
        patch(sys, "_current_exceptions", after=self._leave_out_own_thread)
        self._resume()

    def resume(self) -> None:
        """After `stop`. The time in between belongs to nothing."""
        self._last = self._uncounted_seconds()
        self._resume()

    @hook
    def _leave_out_own_thread(
        self, _given: object, by_thread: dict[int, object] | None, _error: object
    ) -> None:
        if by_thread is not None and self._running.locked():
            by_thread.pop(self._own_id, None)

    def _resume(self) -> None:
        self._keep_going.acquire(False)
        self._running.acquire(False)
        # A new thread inherits this mask, so every signal goes to one of the script's own threads.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        try:
            self._own_id = _start_thread(self._sample_until_stopped, ())
        except RuntimeError:
            # The process is at its limit of threads. The report then has the rest in one piece.
            self._keep_going.release()
            self._running.release()
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    @hook
    def stop(self) -> None:
        if calls.in_main_process() and self._keep_going.locked():
            self._keep_going.release()
            self._running.acquire(timeout=1)

    @hook
    def _before_fork(self) -> None:
        self._is_held_for_a_fork = calls.in_main_process() and self._keep_going.locked()
        if self._is_held_for_a_fork:
            self.stop()
            # The system counts the thread until a moment after its last line.
            for _ in range(100):
                if not os.path.exists(self._task):
                    break
                _sleep(0.0001)

    @hook
    def _after_fork(self) -> None:
        if self._is_held_for_a_fork:
            self._is_held_for_a_fork = False
            self._resume()

    @hook
    def _sample_until_stopped(self) -> None:
        try:
            self._task = f"/proc/self/task/{_thread.get_native_id()}"
            _hide_from_profilers()
            while not self._keep_going.acquire(timeout=SECONDS_BETWEEN):
                self._sample()
            # The time that is left over waits for the first sample after a fork.
            left_over = self._new_seconds()
            self._last -= left_over
            self._keep_going.release()
        finally:
            self._running.release()

    def _sample(self) -> None:
        """The line that is running now is charged with all the uncounted time since the last sample."""
        before, self._last_look = self._last_look, time.perf_counter()
        if self._watched.aside == "starting":
            return
        if self._watched.call is not None:
            if self._takes_imports_out_of_calls:
                self._take_imports_out_of_the_call(self._last_look - before)
            return
        seconds = self._new_seconds()
        if seconds <= 0 or (frame := _frame_of(self._watched_id)) is None:
            return
        site, outermost, is_import = sites.of_frame(frame)
        activity, package = _activity(frame, outermost, is_import, self._watched.aside == "verifying")
        if site.file is None and not is_import and _is_kernels_own(frame):
            activity, package = "package", _KERNEL
        self._last_charges.append((self._charge(activity, package, site, seconds), seconds))

    def _take_imports_out_of_the_call(self, seconds: float) -> None:
        """A forecast would take them for work that a GPU does faster."""
        if (frame := _frame_of(self._watched_id)) is not None:
            site, _, is_import = sites.of_frame(frame)
            if is_import:
                self._watched.seconds += seconds
                self._charge("imports", None, site, seconds)

    def _charge(
        self, activity: str, package: str | None, site: sites.Site, seconds: float
    ) -> journal.Counter:
        key = (activity, package, *(site[:2] if len(self._counters) < MOST_COUNTERS else (None, 0)))
        if key not in self._counters:
            fields = zip(("activity", "package", "file", "line"), key, strict=True)
            self._counters[key] = journal.append({"kind": "sample", **dict(fields)})
        self._counters[key][1] += seconds
        return self._counters[key]


def _frame_of(thread: int) -> FrameType | None:
    """Python 3.11 can deadlock if a collection begins while it gathers the threads' frames."""
    collects = gc.isenabled()
    gc.disable()
    try:
        return _current_frames().get(thread)
    finally:
        if collects:
            gc.enable()


def _activity(
    innermost: FrameType, outermost: FrameType | None, is_import: bool, is_verifying: bool
) -> tuple[str, str | None]:
    """One of `profile::rest::Activity`, and for "package" the one that the user's line has called."""
    if is_import:
        return "imports", None
    if is_verifying:
        return "package", "accelrun"
    if sites.kind_of(innermost) == PLUMBING and _package(innermost) in _WAITING:
        return "waiting", None
    if outermost is not None:
        return "package", _package(outermost)
    return ("package", "accelrun") if sites.kind_of(innermost) == PROBE else ("own", None)


def _is_kernels_own(innermost: FrameType) -> bool:
    """Outside the cells, the standard library works or waits for a notebook's kernel, and for no worker."""
    frames = (frame for frame, _ in traceback.walk_stack(innermost))
    return sites.kind_of(innermost) == PLUMBING and _KERNEL in map(_package, frames)


def _package(frame: FrameType) -> str:
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    return "accelrun" if package == "_accelrun" else package


def _hide_from_profilers() -> None:
    """From Python 3.12 on, cProfile and coverage hear of every thread, but for one that is itself tracing."""
    if sys.version_info >= (3, 12):
        state = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThreadState_Get", ctypes.pythonapi))()
        ctypes.PYFUNCTYPE(None, ctypes.c_void_p)(("PyThreadState_EnterTracing", ctypes.pythonapi))(state)
