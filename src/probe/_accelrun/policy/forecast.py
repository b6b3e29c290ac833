"""`--forecast`: what a GPU run would make of each call, which is made on the CPU all the same."""

import os

from .. import costs
from ..base import config, cuda
from ..base.traits import is_data, is_function
from ..costs import Machine, likely
from ..guards import always
from ..record import calls, gpu_memory
from ..request import FALLBACK, GPU, KEPT, Request
from ..route import Route
from .default import LARGE_ROWS, TO_THE_GPU, Decision, Policy
from .fastest import Fastest
from .placement import History

#: A line's next call on a frame is taken to go as its last one did, after so many that were this short.
SHORT_CALL, SHORT_CALLS_SEEN = 0.001, 3


class Forecast(Policy):
    starts_gpu_first = runs_routes = False

    def __init__(self, real: Policy) -> None:
        """`real` is the policy that a run with a GPU would have."""
        self._real, self.corrects = real, real.corrects
        self._fastest = real if isinstance(real, Fastest) else Fastest()
        settings, capability = config.current, costs.measured()["machine"]["capability"]
        self._machine = Machine(settings.cores, capability, settings.gpu_bytes, settings.gpu_bandwidth)
        self._real.machine = self._fastest.machine = self.machine  # type: ignore[method-assign]
        #: What would have become of CUDA in this process. It does not survive a fork.
        self._has_cuda = self._has_lost_cuda = False
        #: For each line and function: how many short calls it has made in a row, and the last one's decision.
        self._loops: dict[tuple[object, ...], tuple[int, Decision]] = {}
        os.register_at_fork(before=self._before_fork, after_in_child=self._in_child)

    def machine(self) -> Machine:
        return self._machine

    def history(self, route: Route) -> History:
        return self._real.history(route)

    def decide(self, route: Route, request: Request) -> Decision:
        if not route.needs_gpu:
            return self._real.judge_rewrite(route, request)
        short_calls, last = self._loops.get(_loop_of(route, request), (0, TO_THE_GPU))
        return last if short_calls >= SHORT_CALLS_SEEN else self._foresee(route, request)

    def _foresee(self, route: Route, request: Request) -> Decision:
        if route.keeps_data_on_gpu and self._fastest.history(route).has_started:
            operands = request.operands()
            request.is_assumed_on_gpu = any(is_data(each) and len(each) >= LARGE_ROWS for each in operands)
            request.noted.pop(route, None)
        decision = TO_THE_GPU if request.names_gpu else self._real.judge(route, request)
        by_costs = decision
        if self._real is not self._fastest:
            by_costs = self._fastest.weigh(route, request, lambda: decision)
        elif decision.side == KEPT and not decision.guards:
            # Its data has never left the host.
            return decision
        if decision.side == GPU:
            decision = self._try_in_thought(route, request, decision)
        # The time of such a call goes to the user's function, which the GPU may not be able to compile.
        work = None if _is_given_a_function(request) else route.measured_work(request)
        if decision.side == GPU:
            self._has_cuda = True
            gpu_memory.note_peak(work.gpu_bytes if work else 0)
        return decision._replace(work=work, pays=bool(work) and by_costs.side == decision.side == GPU)

    def _try_in_thought(self, route: Route, request: Request, decision: Decision) -> Decision:
        if reason := cuda.FORKED if self._has_lost_cuda else route.foreseen_failure(request):
            return Decision(FALLBACK, reason)
        discarding = (guard for guard in decision.guards if guard.is_wrong is always)
        return next((Decision(KEPT, guard.why) for guard in discarding), decision)

    def note_costs(self, call: calls.Call, route: Route, decision: Decision) -> None:
        seconds_with_gpu = likely.seconds_on_gpu if decision.side == GPU else likely.seconds_on_cpu
        seconds_with_gpu = seconds_with_gpu if route.needs_gpu else likely.seconds_rewritten
        seconds = seconds_with_gpu(decision.work, call.seconds, self._machine)
        call.is_small = decision.side == GPU and decision.work is not None and seconds >= call.seconds
        if call.origin != "nested":
            counter = call.counter("likely")
            counter[0] += seconds if decision.pays or not route.needs_gpu else call.seconds
            counter[1] += seconds
        if call.request.is_frame_call and route.needs_gpu:
            loop = _loop_of(route, call.request, call)
            is_short = call.seconds < SHORT_CALL and (decision.work is not None or decision.side == KEPT)
            self._loops[loop] = (self._loops.get(loop, (0,))[0] + 1 if is_short else 0), decision

    def _before_fork(self) -> None:
        self._has_cuda |= self._real.starts_gpu_first and calls.in_main_process()

    def _in_child(self) -> None:
        self._has_lost_cuda = self._has_cuda
        self._loops.clear()


def _loop_of(route: Route, request: Request, call: calls.Call | None = None) -> tuple[object, ...]:
    call = call or calls.local.thread.call
    return route, request.function, call and call.site


def _is_given_a_function(request: Request) -> bool:
    return request.is_frame_call and any(map(is_function, (*request.args, *request.kwargs.values())))
