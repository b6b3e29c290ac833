"""Which side a call finishes sooner on, given where its data lies and what the process has done so far."""

from typing import NamedTuple

from .. import costs
from ..costs import NOTHING, Machine, Work
from ..route import Route

IS_SMALL = "the CPU is faster for work of this size"
DOES_NOT_PAY = "it would not win back the time that the GPU takes to start"
IS_ELSEWHERE = "moving its data to the GPU would take longer than it saves"
IS_TOO_LARGE = "its data may not fit the GPU's memory"
IS_UNKNOWN = "the GPU is not known to be faster at this"

#: A script that reads, groups or joins a frame is taken to go on with so many such calls, priced as sorts.
CALLS_AHEAD = 3
#: The two sides were measured on different machines, so a model's gain of fewer seconds may be none.
DOUBT = 0.01
#: Rates are fitted to calls of many shapes, and can be out by this factor for one of them.
ERROR_OF_RATES = 1.25


class History(NamedTuple):
    """What earlier calls add to the decision. It follows from their sizes, so every run has the same."""

    has_started: bool = False
    #: The seconds that the GPU would have saved so far, had it been started.
    missed_savings: float = 0.0
    #: The seconds that the latest calls have lost by staying on the GPU with their data.
    recent_losses: float = 0.0
    #: Whether another library has earned a start that includes most of this one's.
    shares_a_start: bool = False


FRESH, STARTED = History(), History(has_started=True)


def choose(
    work: Work, route: Route, is_heavy: bool, machine: Machine, history: History
) -> tuple[str | None, History]:
    """Why the call stays on the CPU, or None, and the history to place the next call by."""
    is_there = route.keeps_data_on_gpu and work.cells_on_gpu > work.cells_on_host
    if work.curve == NOTHING:
        return (None if is_there else IS_SMALL), history
    if machine.gpu_bytes is not None and work.gpu_bytes > machine.gpu_bytes:
        return IS_TOO_LARGE, history
    saving, fetching = _saving(work, machine), costs.moving("fetch", work.cells_on_gpu, machine)
    if is_there:
        # Small calls stay with their data until together they have lost what it costs to fetch it.
        losses = history.recent_losses - saving if saving < 0 else 0.0
        if losses <= fetching:
            return None, history._replace(recent_losses=losses)
        return IS_SMALL, history._replace(recent_losses=0.0)
    saving, price = saving + fetching, costs.moving("upload", work.cells_on_host, machine)
    if not route.keeps_data_on_gpu:
        # No later call shares the price of the upload.
        saving, price = saving - price - DOUBT, 0.0
    ahead = CALLS_AHEAD * _saving(Work("sort", work.cells), machine) if is_heavy and work.cells else 0.0
    if saving + ahead <= 0:
        return IS_SMALL, history
    if work.cliff is not None:
        return work.cliff, history
    if not (history.has_started or history.shares_a_start):
        price += route.start_seconds()
    if history.missed_savings + saving + ahead >= price:
        return None, STARTED
    reason = IS_ELSEWHERE if history.has_started else DOES_NOT_PAY
    return reason, history._replace(missed_savings=history.missed_savings + max(saving, 0.0))


def _saving(work: Work, machine: Machine) -> float:
    return costs.on_cpu(work, machine) - costs.on_gpu(work, machine) * (ERROR_OF_RATES if work.parts else 1)
