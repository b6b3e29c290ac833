"""Places one accelerator's calls in this process, and keeps the state that the pure `place` does not."""

import functools
import os
import re
import sys
import threading
from collections.abc import Callable

from ..placement import History, Machine, Mode, Placement, Request, estimate, place
from ..placement.costs import frames
from ..placement.guards.traits import is_on_gpu
from ..record import calls, journal
from ..runtime import config, cuda
from . import histories

_starting = threading.RLock()


class Placer:
    def __init__(self, row: config.Row, start: Callable[[], bool]) -> None:
        self._row, self._library, self._start = row, row.imports[0], start
        self._is_fork_server: Callable[[], bool] = bool
        self._starts_late = config.current.fastest
        #: Where it starts late, whether the GPU is ready for it. None until it is first wanted.
        self._is_ready: bool | None = None

    def ask(self, is_fork_server: Callable[[], bool], starts_late: bool = False) -> None:
        """`is_fork_server` is asked at each call. A late start connects to CUDA at the first GPU call."""
        self._is_fork_server = is_fork_server
        self._starts_late |= starts_late

    def place(self, request: Request) -> Placement:
        mode = self.mode()
        placed = self.by_costs(request) if mode.is_fastest else place(request, mode)
        if placed.cpu_reason is not None:
            return placed
        if self._starts_late and not self._is_started():
            return Placement("the GPU could not be started", is_for_want_of_a_gpu=True)
        if cuda.is_lost_to_fork():
            return Placement(cuda.FORKED, is_for_want_of_a_gpu=True)
        if not mode.is_fastest and (call := calls.local.thread.call):
            call.estimate = estimate(request, mode)
        return placed

    def start_for_the_script(self) -> None:
        """For a call that the script itself sends to the GPU. Later calls need not earn the start."""
        if not self._is_fork_server() and self._row.name not in config.current.obstacles:
            histories.keep(self._library, History(has_started=self._is_started()))

    def by_guards(self, request: Request) -> Placement:
        return place(request, self.mode()._replace(is_fastest=False))

    def by_costs(self, request: Request) -> Placement:
        """This starts nothing. It tells accelrun what the script's next run has to know."""
        # Which worker gets which task differs from run to run, so a worker's past may not count.
        is_worker = calls.local.thread.worker
        history = histories.of(self._library)
        if is_worker:
            history = History(bool(self._is_ready) and any(map(is_on_gpu, request.operands())))
        placed = place(request, self.mode(), history)
        if placed.history is not None and not is_worker:
            histories.keep(self._library, placed.history)
        if placed.cpu_reason is None:
            journal.tell("wanted", self._row.name)
            if not calls.in_main_process():
                # A worker that is forked has the GPU only if its parent has not started CUDA.
                journal.tell("not_ahead", "")
        elif request.function in frames.HEAVY and (path := frames.input_of(request)):
            journal.note_input(path, frames.bytes_in(path))
        return placed

    def _is_started(self) -> bool:
        """A start that the script interrupts is tried again at the next call."""
        if not self._is_ready:
            # Another thread may be in the middle of the start.
            with _starting:
                if self._is_ready is None:
                    self._is_ready, is_ready = False, None
                    try:
                        is_ready = self._start()
                    finally:
                        self._is_ready = is_ready
        return bool(self._is_ready) and (cuda.usable() or not config.current.check_cuda)

    def mode(self) -> Mode:
        return self._mode(self._is_fork_server(), os.getpid())

    @functools.cache  # noqa: B019
    def _mode(self, is_fork_server: bool, _process: int) -> Mode:
        settings = config.current
        # joblib shares the cores out among its workers with this variable.
        limit = os.environ.get("OMP_NUM_THREADS", "")
        cores = min(settings.cores, int(limit)) if limit.isdecimal() else settings.cores
        machine = Machine(cores, settings.gpu_capability, settings.gpu_bytes)
        version = settings.release or getattr(sys.modules.get(self._row.package or ""), "__version__", "")
        release = tuple(map(int, re.findall(r"\d+", str(version))[:2]))
        return Mode(self._library, release, settings.stock, is_fork_server, settings.fastest, machine)
