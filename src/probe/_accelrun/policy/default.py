"""By default a call of the user's goes to the GPU, unless its answer would differ or it would lose much."""

import functools
import math
import os
from collections.abc import Sequence
from typing import NamedTuple

from .. import costs
from ..base import config, cuda, interruptions, journal
from ..base.traits import is_on_gpu
from ..costs import NOTHING, Machine, Work
from ..guards import Guard
from ..record import calls
from ..request import FALLBACK, GPU, KEPT, REWRITTEN_FOR_THE_CPU, Request
from ..route import Route
from .cliffs import Losses
from .placement import FRESH, IS_UNKNOWN, History, choose

#: Below these sizes, the GPU has nothing to offer a library's call.
LARGE_ROWS, LARGE_FILE_BYTES = 100_000, 5_000_000


class Decision(NamedTuple):
    #: With `GPU` the route is tried, and the call may still fall back.
    side: str
    reason: str | None = None
    #: For the GPU, the guards that have a part in the call. For the CPU, the one that has kept it there.
    guards: Sequence[Guard] = ()
    #: In a forecast, the call's size, and whether `--fastest` would have it on the GPU.
    work: Work | None = None
    pays: bool = False

    @property
    def is_to_try(self) -> bool:
        return self.side == GPU or self.reason == REWRITTEN_FOR_THE_CPU


TO_THE_GPU = Decision(GPU)
#: A rewrite has to save so many seconds, since the first one of a process loads code and reads source.
LEAST_SAVING = 0.01


class Policy:
    #: Whether guards apply, and a call that fails on the GPU is made again.
    corrects = True
    #: Whether the GPU starts before the script, and not at the first call that is sent there.
    starts_gpu_first = True
    runs_routes = True

    def __init__(self) -> None:
        self._losses = Losses()
        self._histories: dict[str, History] = {}

    def decide(self, route: Route, request: Request) -> Decision:
        if not route.needs_gpu:
            return self.judge_rewrite(route, request)
        if request.names_gpu:
            if not (cuda.is_left_to_children() or route.off_because):
                self.start_for_the_script(route)
            return TO_THE_GPU
        if cuda.is_left_to_children():
            # CUDA does not survive a fork, so one GPU call here would cost every worker its GPU.
            return Decision(KEPT, "a fork server leaves CUDA to its children")
        decision = self.judge(route, request)
        if decision.side == GPU and (obstacle := route.start()):
            return Decision(FALLBACK, obstacle)
        return decision

    def judge(self, route: Route, request: Request) -> Decision:
        """Where the call belongs. This starts nothing."""
        if request.kept_because is not None:
            return Decision(KEPT, request.kept_because)
        if request.fitted_on_cpu is not None and not route.takes_a_fit_from_the_cpu:
            return Decision(*request.fitted_on_cpu)
        if route.has_to_pay and (reason := self._why_it_does_not_pay(route, request)):
            return Decision(KEPT, reason)
        if reason := route.off_because or route.refusal(request):
            return Decision(FALLBACK, reason)
        return by_guards(route, request) if route.has_to_pay else self.apply_guards(route, request)

    def history(self, route: Route) -> History:
        return self._histories.get(route.accelerator.library, FRESH)

    def _why_it_does_not_pay(self, route: Route, request: Request) -> str | None:
        if (work := route.measured_work(request)) is None:
            return IS_UNKNOWN
        reason, history = choose(work, route, True, self.machine(), self.history(route))
        # Which worker gets which task differs from run to run, so a worker's past may not count.
        if not calls.local.thread.worker:
            self._histories[route.accelerator.library] = history
        return reason

    def judge_rewrite(self, route: Route, request: Request) -> Decision:
        """For a route that needs no GPU. Every policy takes one that beats the call as written."""
        work = route.measured_work(request)
        machine = self.machine()
        as_written = work and costs.on_cpu(work, machine) + costs.moving("fetch", work.cells_on_gpu, machine)
        if work is None or (as_written or 0.0) - costs.rewritten(work) < LEAST_SAVING:
            return Decision(KEPT, "it is too small to gain")
        if reason := route.start() or route.refusal(request):
            return Decision(FALLBACK, reason)
        return Decision(KEPT, REWRITTEN_FOR_THE_CPU, work=work)

    def apply_guards(self, route: Route, request: Request) -> Decision:
        if request.is_by_library and not any(map(is_large, request.operands())):
            return Decision(KEPT, "a library makes this call, on small data")
        is_light = request.is_by_library and not route.may_earn_a_start(request)
        if is_light and not (request.is_assumed_on_gpu or any(map(is_on_gpu, request.operands()))):
            return Decision(KEPT, "a library makes this light call, on data that is not on the GPU")
        if reason := self._losses.reason_to_keep(route, request, self.machine()):
            return Decision(KEPT, reason)
        return by_guards(route, request)

    def start_for_the_script(self, route: Route) -> None:
        """For a call that the script itself sends to the GPU."""
        route.start()

    def seconds_on_gpu(self, route: Route, request: Request) -> float:
        """A route whose costs are not known comes after the others."""
        work = route.measured_work(request)
        if work is None:
            return math.inf
        if not route.needs_gpu:
            return costs.rewritten(work)
        has_yet_to_start = route.has_to_pay and not self.history(route).has_started
        return costs.on_gpu(work, self.machine()) + has_yet_to_start * route.start_seconds()

    def note_costs(self, call: calls.Call, route: Route, decision: Decision) -> None:
        """For a call that has ended: add up what it would take on the CPU, and what the GPU has lost."""
        if call.side != GPU or call.origin == "nested" or not route.needs_gpu:
            return
        on_cpu = call.seconds
        if (work := route.measured_work(call.request)) is not None:
            on_cpu = costs.on_cpu(work, self.machine())
            call.is_small = work.curve == NOTHING or on_cpu <= costs.on_gpu(work, self.machine())
        counter = journal.counter(kind="estimate")
        counter[0] += on_cpu
        counter[1] += max(call.seconds - on_cpu, 0.0) if call.is_small else 0.0

    def machine(self) -> Machine:
        return self._machine_of(os.getpid())

    @functools.cache  # noqa: B019
    def _machine_of(self, _process: int) -> Machine:
        settings = config.current
        # joblib shares the cores out among its workers with this variable.
        limit = os.environ.get("OMP_NUM_THREADS", "")
        cores = min(settings.cores, int(limit)) if limit.isdecimal() else settings.cores
        return Machine(cores, settings.gpu_capability, settings.gpu_bytes, settings.gpu_bandwidth)


class Stock(Policy):
    """`--stock` leaves RAPIDS as it comes."""

    corrects = False

    def apply_guards(self, route: Route, request: Request) -> Decision:
        return TO_THE_GPU

    def note_costs(self, call: calls.Call, route: Route, decision: Decision) -> None:
        pass


class OnCpu(Policy):
    """For a notebook's cell that asks for the CPU."""

    def __init__(self, of_the_run: Policy) -> None:
        super().__init__()
        self.corrects, self.starts_gpu_first = of_the_run.corrects, of_the_run.starts_gpu_first

    def decide(self, route: Route, request: Request) -> Decision:
        if request.names_gpu:
            return super().decide(route, request)
        return Decision(KEPT, "its cell asks for the CPU")


def by_guards(route: Route, request: Request) -> Decision:
    if reason := route.cliff(request):
        return Decision(KEPT, reason)
    taking_part = []
    for guard in route.guards_for(request.function):
        try:
            if not (found := guard.when(request)):
                continue
        except Exception as error:
            interruptions.pass_on(error)
            # The arguments are odd, or the user's mistake. The CPU's answer to either is the right one.
            return Decision(KEPT, "its arguments are unusual, so the GPU's answer can't be relied on")
        if guard.keeps_on_cpu:
            return Decision(KEPT, guard.why.format(found) if "{}" in guard.why else guard.why, (guard,))
        taking_part.append(guard)
    return Decision(GPU, None, taking_part) if taking_part else TO_THE_GPU


def is_large(value: object) -> bool:
    if isinstance(value, (str, os.PathLike)):
        return os.path.isfile(value) and os.path.getsize(value) >= LARGE_FILE_BYTES
    if type(value) in (list, tuple) or (hasattr(type(value), "shape") and getattr(value, "ndim", 0) > 0):
        return len(value) >= LARGE_ROWS  # type: ignore[arg-type]
    return False
