"""Keeps on the CPU a call, or a line's calls, that would lose much time on the GPU. No clock is read."""

from .. import costs
from ..costs import Machine
from ..record import calls
from ..request import Request
from ..route import Route
from . import placement

IS_WIDE = "the GPU goes through columns one at a time, and is slower for so many"
IS_REPEATED = "repeated small calls had lost a second on the GPU, where each one has a fixed cost"

#: The seconds that one call may lose to its frame's width, and that all repeated calls may lose together.
MOST_LOSS_OF_A_CALL, MOST_LOSS_OF_LOOPS = 0.25, 1.0
#: So many of a line's calls of one function go to the GPU whatever they lose, so that a smoke test sees it.
FIRST_CALLS = 10


class Losses:
    def __init__(self) -> None:
        self._calls: dict[tuple[object, ...], int] = {}
        self._lost_in_loops = 0.0
        self._history = placement.STARTED

    def reason_to_keep(self, route: Route, request: Request, machine: Machine) -> str | None:
        call, work = calls.local.thread.call, route.measured_work(request)
        if call is None or work is None:
            return None
        loss = costs.on_gpu(work, machine) - costs.on_cpu(work, machine)
        if (
            work.column_steps
            and loss - costs.moving("fetch", work.cells_on_gpu, machine) > MOST_LOSS_OF_A_CALL
        ):
            return IS_WIDE
        line = (call.site.file, call.site.line, request.function)
        earlier_calls = self._calls[line] = self._calls.get(line, -1) + 1
        # Which worker gets which task differs from run to run, and where a call runs must not.
        if earlier_calls < FIRST_CALLS or call.thread.worker:
            return None
        if self._lost_in_loops < MOST_LOSS_OF_LOOPS:
            self._lost_in_loops += max(loss + costs.moving("upload", work.cells_on_host, machine), 0.0)
            return None
        reason, self._history = placement.choose(work, route, False, machine, self._history)
        return reason and IS_REPEATED
