"""`--fastest`: each call goes where it finishes sooner, given what the process has done so far."""

from collections.abc import Callable

from .. import costs
from ..base import journal
from ..base.traits import is_on_gpu
from ..record import calls
from ..request import FALLBACK, GPU, KEPT, Request
from ..route import Route
from .default import Decision, Policy, by_guards
from .placement import FRESH, IS_SMALL, IS_UNKNOWN, STARTED, History, choose


class Fastest(Policy):
    starts_gpu_first = False

    def history(self, route: Route) -> History:
        library, history = route.accelerator.library, super().history(route)
        if any(self._histories.get(other, FRESH).has_started for other in costs.started_with(library)):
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
        history = History(any(map(is_on_gpu, request.operands()))) if is_worker else self.history(route)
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


class FastestCell(Fastest):
    """For one cell of a kernel that has started the GPU, and whose models may have been fitted there."""

    starts_gpu_first = True

    def history(self, route: Route) -> History:
        return self._histories.get(route.accelerator.library, STARTED)

    def judge(self, route: Route, request: Request) -> Decision:
        return self.weigh(route, request, lambda: Policy.judge(self, route, request))
