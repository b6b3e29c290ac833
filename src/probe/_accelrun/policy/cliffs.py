"""Keeps on the CPU a call, or a line's calls, that would lose much time on the GPU. No clock is read."""

import collections

from .. import costs
from ..costs import Machine
from ..record import calls
from ..request import Request
from ..route import Route

IS_WIDE = "the GPU goes through columns one at a time, and is slower for so many"
IS_REPEATED = "repeated small calls had lost about a second on the GPU, where each one has a fixed cost"

#: The seconds that one call may lose to its frame's width.
MOST_LOSS_OF_A_CALL = 0.25
#: And all repeated calls together. The curves are of the simplest calls, so a real loop loses 3.5 times that.
MOST_LOSS_OF_LOOPS = 0.25
#: So many of a line's calls of one function go to the GPU whatever they lose, so that a smoke test sees it.
FIRST_CALLS = 10


class _Line:
    """One line's calls of one function."""

    calls = 0
    #: The seconds that the GPU would have saved on data that lay on the host.
    missed_savings = 0.0
    #: How often its data was uploaded for that. Each time, the next upload has to be worth twice as much.
    uploads = 0


class Losses:
    def __init__(self) -> None:
        self._lines: dict[tuple[object, ...], _Line] = collections.defaultdict(_Line)
        self._lost_in_loops = 0.0
        #: What loops have lost since then by their data's being on the GPU, less what any call has won.
        self._lost_by_staying = 0.0

    def reason_to_keep(self, route: Route, request: Request, machine: Machine) -> str | None:
        call, work = calls.local.thread.call, route.measured_work(request)
        if call is None or work is None:
            return None
        loss = costs.on_gpu(work, machine) - costs.on_cpu(work, machine)
        fetch = costs.moving("fetch", work.cells_on_gpu, machine)
        upload = costs.moving("upload", work.cells_on_host, machine)
        if work.column_steps and loss > max(MOST_LOSS_OF_A_CALL, fetch):
            return IS_WIDE
        is_there = route.keeps_data_on_gpu and work.cells_on_gpu > work.cells_on_host
        if is_there and loss < 0:
            self._lost_by_staying = max(self._lost_by_staying + loss, 0.0)
        line = self._lines[call.site.file, call.site.line, request.function]
        line.calls += 1
        # Which worker gets which task differs from run to run, and where a call runs must not.
        if line.calls <= FIRST_CALLS or call.thread.worker:
            return None
        if self._lost_in_loops < MOST_LOSS_OF_LOOPS:
            self._lost_in_loops += max(loss + upload, 0.0)
            return None
        if is_there:
            return IS_REPEATED if loss >= 0 and self._is_worth_fetching(loss, fetch) else None
        if not route.keeps_data_on_gpu:
            return IS_REPEATED if loss + upload - fetch > 0 else None
        line.missed_savings += max(-loss, 0.0)
        if loss >= 0 or max(line.missed_savings / 2**line.uploads, -loss) < upload:
            return IS_REPEATED
        line.missed_savings, line.uploads = 0.0, min(line.uploads + 1, 30)
        return None

    def _is_worth_fetching(self, loss: float, fetch: float) -> bool:
        """A column that is fetched in each round is a loss too, so that its frame follows in the end."""
        is_worth_it = self._lost_by_staying + loss > fetch
        self._lost_by_staying += fetch if is_worth_it else loss
        return is_worth_it
