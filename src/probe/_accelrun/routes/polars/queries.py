"""A lazy query's call: `collect`, `collect_all` or a sink."""

import functools
import sys
from collections.abc import Callable, Sequence
from typing import Any

from ...base import interruptions
from ...base.hooks import Function, call_within
from ...costs import Work
from ...guards import Guard
from ...request import NAMES_THE_CPU, Request
from ...route import AnsweredOnCpu, Route
from ...verify import RUNS_OWN_CODE, Twin, Unchecked
from ...verify.differences import Difference
from . import callbacks, corrections, engine, guards, verifying
from .operations import HIDDEN, Operation
from .plans import Plan

#: What a plan shows for the user's own code.
_PYTHON = ("python_udf", "OPAQUE_PYTHON", ".map(", ".map_list(")


class Query(Request):
    accelerator = library = "polars"
    #: That of RAPIDS, as in (26, 10).
    release: tuple[int, ...] = ()
    findings: corrections.Findings

    def __init__(self, function: str, plain: Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        is_several = function.endswith("collect_all")
        if is_several and (args or "lazy_frames" in kwargs):
            # They may come from a generator, and are needed more than once.
            kwargs = dict(kwargs)
            args = (list(args[0] if args else kwargs.pop("lazy_frames")), *args[1:])
        super().__init__(function, None, args, kwargs, plain)
        self.reported = function
        self.queries: list[Any] = args[0] if args and is_several else list(args[:1])
        #: Whatever makes Polars plan the queries has to be done within `planning()`.
        self.planning = callbacks.Answers().planning
        #: For each query that has reached the engine, why it was refused, or None.
        self.refusals: list[str | None] = []
        #: What the engine has computed.
        self.frames: list[Any] = []
        named = engine.named_by(kwargs.get("engine"))
        self.names_gpu = named == "gpu"
        if named == "cpu" or kwargs.get("streaming"):
            self.kept_because = NAMES_THE_CPU
        elif self.plan and any("Sink" in step or step == HIDDEN for step in self.plan.steps):
            self.kept_because = "a lazy sink is left to Polars's own writer" if self.shows("SINK") else None

    @functools.cached_property
    def plan(self) -> Plan | None:
        with interruptions.errors_ignored(), self.planning():
            return Plan(self.queries)
        # The query has a mistake, which the call itself will report.
        return None

    def shows(self, *signs: str) -> bool:
        with self.planning():
            plans = [query.explain(optimized=False) for query in self.queries]
        return any(sign in plan for plan in plans for sign in signs)

    @property
    def as_written(self) -> Callable[[], Any]:
        return functools.partial(call_within, self.planning(), super().as_written)


class GpuEngine(Route):
    needs = {"polars": "GPUEngine LazyFrame._ldf", "cudf_polars": "Translator.translate_ir Translator.errors"}
    calls_back = True

    def work(self, request: Query) -> Work | None:
        return request.plan.work() if request.plan else None

    def refusal(self, request: Query) -> str | None:
        if request.kwargs.get("background"):
            return "the GPU engine can't run a query in the background"
        if request.plan is None:
            return None
        if Operation(HIDDEN) in request.plan.operations and request.shows(*_PYTHON):
            return engine.PYTHON_FUNCTION
        return (name := guards.first_lacking(request)) and f"the GPU engine has no `{name}`"

    def run(self, request: Query) -> Any:
        if request.names_gpu:
            return self._run_as_named(request)
        options = {name: request.kwargs[name] for name in ("optimizations",) if name in request.kwargs}
        options = {**(request.kwargs if request.method == "collect" else options), "engine": engine.ours()}
        with engine.translations_into(request.refusals), request.planning():
            request.frames = [query.collect(**options) for query in request.queries]
        return request.frames[0] if request.method == "collect" else list(request.frames)

    def deliver(self, request: Query, result: Any) -> Any:
        """A sink's file is written by Polars itself, and so is the same byte for byte."""
        if request.method.startswith("sink") and not request.names_gpu:
            return request.callee(request.frames[0].lazy(), *request.args[1:], **request.kwargs)
        return result

    def _run_as_named(self, request: Query) -> Any:
        with engine.translations_into(request.refusals):
            result = request.as_written()
        reason = next(filter(None, request.refusals), None)
        if not request.refusals:
            reason = self.off_because or "Polars did not hand it to the GPU engine"
        return result if reason is None else AnsweredOnCpu(result, reason)

    def refusal_in(self, request: Query, error: Exception) -> str | None:
        return next(filter(None, request.refusals), None)

    def twin(self, request: Query) -> Twin:
        if request.plan is None or "PythonScan" in request.plan.steps:
            raise Unchecked(RUNS_OWN_CODE)
        if request.names_gpu and request.method.startswith("sink"):
            raise Unchecked("it would write its file twice")
        is_unordered = request.plan.is_unordered

        @request.planning()
        def run() -> list[Any]:
            return [query.collect(engine="in-memory") for query in request.queries]

        def differences(ours: list[Any], theirs: list[Any]) -> Difference | None:
            pairs = zip(ours, theirs, strict=True)
            found = (verifying.between(sys.modules["polars"], *pair, is_unordered) for pair in pairs)
            return next(filter(None, found), None)

        def compare(expected: list[Any], result: Any) -> Difference | None:
            found = differences(expected, request.frames or (result if type(result) is list else [result]))
            if found and differences(expected, run()):
                raise Unchecked("its result changes from run to run on the CPU too")
            return found

        return Twin(run, compare)


class CorrectedGpuEngine(GpuEngine):
    needs = {**GpuEngine.needs, **corrections.NEEDS}

    def guards(self) -> Sequence[Guard]:
        return guards.GUARDS

    def run(self, request: Query) -> Any:
        if request.names_gpu or request.plan is None:
            return super().run(request)
        request.findings = corrections.Findings(request.plan)
        with request.findings.collected():
            return super().run(request)
