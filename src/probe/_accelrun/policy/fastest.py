"""`--fastest`: each call goes where it finishes sooner, given what the process has done so far."""

from collections.abc import Callable
from typing import NamedTuple

from .. import costs
from ..base import journal
from ..base.traits import is_on_gpu
from ..costs import NOTHING, Machine, Work
from ..record import calls
from ..request import FALLBACK, GPU, KEPT, Request
from ..route import Route
from .default import Decision, Policy, by_guards

IS_SMALL = "the CPU is faster for work of this size"
DOES_NOT_PAY = "it would not win back the time that the GPU takes to start"
IS_ELSEWHERE = "moving its data to the GPU would take longer than it saves"
IS_TOO_LARGE = "its data may not fit the GPU's memory"
IS_UNKNOWN = "the GPU is not known to be faster at this"

#: A script that reads, groups or joins a frame is taken to go on with so many such calls, priced as sorts.
CALLS_AHEAD = 3
#: The two sides were measured on different machines, so a model's gain of fewer seconds may be none.
DOUBT = 0.01


class History(NamedTuple):
    """What earlier calls add to the decision. It follows from their sizes, so every run has the same."""

    has_started: bool = False
    #: The seconds that the GPU would have saved so far, had it been started.
    missed_savings: float = 0.0
    #: The seconds that the latest calls have lost by staying on the GPU with their data.
    recent_losses: float = 0.0
    #: Whether another library has earned a start that includes most of this one's.
    shares_a_start: bool = False


_FRESH, STARTED = History(), History(has_started=True)


class Fastest(Policy):
    starts_gpu_first = False

    def __init__(self) -> None:
        self._histories: dict[str, History] = {}

    def history(self, library: str) -> History:
        history = self._histories.get(library, _FRESH)
        if any(self._histories.get(other, _FRESH).has_started for other in costs.started_with(library)):
            return history._replace(shares_a_start=True)
        return history

    def start_for_the_script(self, route: Route) -> None:
        self._histories[route.accelerator.library] = History(has_started=route.start() is None)

    def judge(self, route: Route, request: Request) -> Decision:
        """Here every model lives on the host and goes to the GPU for one call, wherever it was fitted."""
        if request.kept_because is not None:
            return Decision(KEPT, request.kept_because)

        def otherwise() -> Decision:
            reason = route.off_because or route.refusal(request)
            return Decision(FALLBACK, reason) if reason else by_guards(route, request)

        return self.weigh(route, request, otherwise)

    def weigh(self, route: Route, request: Request, otherwise: Callable[[], Decision]) -> Decision:
        """Keep the call on the CPU if that is sooner. What the script's next run has to know is recorded."""
        library, is_worker = route.accelerator.library, calls.local.thread.worker
        # Which worker gets which task differs from run to run, so a worker's past may not count.
        history = History(any(map(is_on_gpu, request.operands()))) if is_worker else self.history(library)
        is_heavy = route.may_earn_a_start(request)
        if not (is_heavy or history.has_started):
            return Decision(KEPT, IS_SMALL)
        if (work := route.measured_work(request)) is None:
            return Decision(KEPT, IS_UNKNOWN)
        reason, history = choose(work, route, is_heavy, self.machine(), history)
        decision = Decision(KEPT, reason) if reason else otherwise()
        if not is_worker and (reason or decision.side == GPU):
            self._histories[library] = history
        if decision.side == GPU:
            journal.tell("wanted", route.accelerator.row.name)
            if not calls.in_main_process():
                # A worker that is forked has the GPU only if its parent has not started CUDA.
                journal.tell("not_ahead", "")
        elif work.input is not None:
            journal.note_input(*work.input)
        return decision

    def note_costs(self, call: calls.Call, route: Route, decision: Decision) -> None:
        pass


def choose(
    work: Work, route: Route, is_heavy: bool, machine: Machine, history: History
) -> tuple[str | None, History]:
    """Why the call stays on the CPU, or None, and the history to place the next call by."""
    is_there = route.keeps_data_on_gpu and work.cells_on_gpu > work.cells_on_host
    if work.curve == NOTHING:
        return (None if is_there else IS_SMALL), history
    if machine.gpu_bytes is not None and work.gpu_bytes > machine.gpu_bytes:
        return IS_TOO_LARGE, history
    saving, fetching = _saving(work, machine), _moving("fetch", work.cells_on_gpu, machine)
    if is_there:
        # Small calls stay with their data until together they have lost what it costs to fetch it.
        losses = history.recent_losses - saving if saving < 0 else 0.0
        if losses <= fetching:
            return None, history._replace(recent_losses=losses)
        return IS_SMALL, history._replace(recent_losses=0.0)
    saving, price = saving + fetching, _moving("upload", work.cells_on_host, machine)
    if not route.keeps_data_on_gpu:
        # No later call shares the price of the upload.
        saving, price = saving - price - DOUBT, 0.0
    ahead = CALLS_AHEAD * _saving(Work("sort", work.cells), machine) if is_heavy and work.cells else 0.0
    if saving + ahead <= 0:
        return IS_SMALL, history
    if work.cliff is not None:
        return work.cliff, history
    if not (history.has_started or history.shares_a_start):
        price += costs.start_seconds(route.accelerator.library)
    if history.missed_savings + saving + ahead >= price:
        return None, STARTED
    reason = IS_ELSEWHERE if history.has_started else DOES_NOT_PAY
    return reason, history._replace(missed_savings=history.missed_savings + max(saving, 0.0))


def _saving(work: Work, machine: Machine) -> float:
    return costs.on_cpu(work, machine) - costs.on_gpu(work, machine)


def _moving(way: str, cells: float, machine: Machine) -> float:
    return costs.on_gpu(Work(way, cells), machine) if cells else 0.0
