"""For `--fastest`: on which side a call finishes sooner, given what the process has done so far."""

from typing import NamedTuple

from ..hooks import is_from_signal_handler
from . import costs
from .costs import Machine, estimators, frames
from .request import Request
from .work import Work

IS_SMALL = "the CPU is faster for work of this size"
DOES_NOT_PAY = "it would not win back the time that the GPU takes to start"
IS_ELSEWHERE = "moving its data to the GPU would take longer than it saves"
IS_TOO_LARGE = "its data may not fit the GPU's memory"
IS_UNKNOWN = "the GPU is not known to be faster at this"
IS_A_CLIFF = "with any kernel but `rbf`, the GPU can be many times slower"

#: A script that reads, groups or joins a frame is taken to go on with so many such calls, priced as sorts.
CALLS_AHEAD = 3
#: The two sides were measured on different machines, so a model's gain of fewer seconds may be none.
DOUBT = 0.01


class History(NamedTuple):
    """What earlier calls add to the decision. It follows from their sizes, so every run has the same."""

    has_started: bool = False
    #: The seconds that the GPU would have saved so far, had it been started.
    forgone: float = 0.0
    #: The seconds that the latest calls have lost by staying where their data is.
    streak: float = 0.0
    #: Whether another library has earned a start that includes most of this one's.
    shares_a_start: bool = False


def work(call: Request, library: str) -> Work | None:
    try:
        found = call.work or (frames.work(call) if library == "pandas" else estimators.work(call))
    except Exception as error:
        if is_from_signal_handler(error):
            raise
        # The arguments are odd, or the user's mistake, as when a model has not been fitted.
        return None
    return found if found and (found.curve == "nothing" or costs.is_measured(found.curve)) else None


def choose(
    call: Request, library: str, machine: Machine, history: History, size: Work | None = None
) -> tuple[str | None, History]:
    """Why the call stays on the CPU, or None. A loss is borne until it adds up to the price of ending it.

    `size` is the call's work, where the caller has that already.
    """
    is_heavy = library != "pandas" or call.function in frames.HEAVY
    if not (is_heavy or history.has_started):
        return IS_SMALL, history
    size = size or work(call, library)
    if size is None:
        return IS_UNKNOWN, history
    is_there = library == "pandas" and size.cells_on_gpu > size.cells_on_host
    if size.curve == "nothing":
        return (None if is_there else IS_SMALL), history
    if machine.gpu_bytes is not None and size.gpu_bytes > machine.gpu_bytes:
        return IS_TOO_LARGE, history
    saving = _saving(size, machine)
    if is_there:
        streak = history.streak - saving if saving < 0 else 0.0
        if streak <= _moving("fetch", size.cells_on_gpu, machine):
            return None, history._replace(streak=streak)
        return IS_SMALL, history._replace(streak=0.0)
    saving += _moving("fetch", size.cells_on_gpu, machine)
    price = _moving("upload", size.cells_on_host, machine)
    if library != "pandas":
        # A frame stays on the GPU, but a model is taken there anew for each call.
        saving, price = saving - price - DOUBT, 0.0
    ahead = CALLS_AHEAD * _saving(Work("sort", size.cells), machine) if is_heavy and size.cells else 0.0
    if saving + ahead <= 0:
        return IS_SMALL, history
    if size.curve.startswith("SVC") and call.subject.kernel != "rbf":
        return IS_A_CLIFF, history
    if not (history.has_started or history.shares_a_start):
        price += costs.start_seconds(library)
    if history.forgone + saving + ahead >= price:
        return None, History(has_started=True)
    reason = IS_ELSEWHERE if history.has_started else DOES_NOT_PAY
    return reason, history._replace(forgone=history.forgone + max(saving, 0.0))


def _saving(size: Work, machine: Machine) -> float:
    return costs.on_cpu(size, machine) - costs.on_gpu(size, machine)


def _moving(way: str, cells: float, machine: Machine) -> float:
    return costs.on_gpu(Work(way, cells), machine) if cells else 0.0
