"""For `--forecast`: what a GPU run would make of each call, which is made on the CPU all the same."""

import functools
import os
from typing import NamedTuple

from ..placement import History, Machine, Mode, Request, costs, fastest, place
from ..placement.costs import likely
from ..placement.guards.row import always
from ..placement.work import Work
from ..record import calls, gpu_memory, journal
from ..record.sites import Site
from ..runtime import config, cuda
from . import histories


class Foreseen(NamedTuple):
    #: "gpu", "cpu", "kept" or "failed", as a real run would record it.
    outcome: str
    reason: str | None
    work: Work | None
    #: Whether `--fastest` would have it on the GPU.
    pays: bool


class _Cuda:
    """What would have become of CUDA in this process. It does not survive a fork."""

    def __init__(self) -> None:
        self.has_started = self.is_lost = False
        os.register_at_fork(before=self._before_fork, after_in_child=self._in_child)

    def _before_fork(self) -> None:
        # Only `--fastest` waits for a call that needs it.
        self.has_started |= calls.in_main_process() and not config.current.fastest

    def _in_child(self) -> None:
        self.is_lost = self.has_started


@functools.cache
def _cuda() -> _Cuda:
    return _Cuda()


class Forecaster:
    def __init__(self, row: config.Row, release: str | None = None) -> None:
        """`release` is the one whose wheels the adapter's knowledge of upstream is from."""
        self._row, self._cuda = row, _cuda()
        measured, library = costs.measured()["machine"], row.imports[0]
        machine = Machine(config.current.cores, measured["capability"])
        numbers = tuple(map(int, release.split("."))) if release else ()
        self._mode = Mode(library, numbers, config.current.stock, machine=machine)
        record = {"kind": "forecast", "accelerator": row.name, "gpu": measured["gpu"], "release": release}
        journal.append(record)[1] = costs.start_seconds(library)

    @property
    def has_started(self) -> bool:
        """Whether `--fastest` would have started the GPU by now."""
        return histories.of(self._mode.library).has_started

    def foresee(self, request: Request, refusal: str | None = None, obstacle: str | None = None) -> Foreseen:
        """Both are upstream's reasons to fall back. It gives a refusal before any guard is asked."""
        mode, is_worker = self._mode, calls.local.thread.worker
        work = fastest.work(request, mode.library)
        history = History() if is_worker else histories.of(mode.library)
        why_not, history = fastest.choose(request, mode.library, mode.machine, history, work)
        placed = place(request, mode)
        kept = placed.cpu_reason
        if not is_worker and (why_not or not kept):
            histories.keep(mode.library, history)
        if config.current.fastest and why_not:
            return Foreseen("kept", why_not, None, False)
        if self._cuda.is_lost and not (refusal or kept):
            journal.tell("forked", "")
            obstacle = cuda.FORKED
        if not (kept or obstacle):
            kept = next((guard.why for guard in placed.guards if guard.is_wrong is always), None)
        if refusal or kept or obstacle:
            is_kept = kept and not refusal
            return Foreseen("kept" if is_kept else "cpu", refusal or kept or obstacle, work, False)
        self._cuda.has_started = True
        if work is not None:
            gpu_memory.note_peak(work.gpu_bytes)
        if why_not is None:
            journal.tell("wanted", self._row.name)
        return Foreseen("gpu", None, work, why_not is None)

    def count(self, call: calls.Call, foreseen: Foreseen, site: Site, origin: str) -> float:
        """Counts a closed call, and returns its seconds with a GPU."""
        call.outcome, call.reason, work, pays = foreseen
        seconds_with_gpu = likely.seconds_on_gpu if call.outcome == "gpu" else likely.seconds_on_cpu
        seconds = seconds_with_gpu(work, max(call.seconds, 0.0), self._mode.machine)
        if call.outcome == "gpu" and work is not None:
            call.estimate = call.seconds, seconds < call.seconds
        call.count(self._row.name, site, origin, (seconds, seconds if pays else call.seconds))
        return seconds
