"""A lazy query's call: `collect`, `collect_all` or a sink."""

import functools
import sys
from typing import Any

from ...hooks import Function, is_from_signal_handler
from ...placement.work import Work
from ...record import sites
from ...verify.differences import Difference
from ..switching import NAMES_THE_CPU, Job, UncheckedError
from . import engine, verifying
from .plans import UNORDERED, Plan

#: What an optimised plan shows for the user's own code.
_PYTHON = ("python_udf", "OPAQUE_PYTHON", ".map(", ".map_list(")


def describe(name: str, plain: Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Job | None:
    """Polars makes its eager calls through lazy queries. A lazy sink only adds a step to its query."""
    caller = sites.nearest_caller()[1]
    is_its_own = caller is not None and str(caller.f_globals.get("__name__")).startswith("polars.")
    return None if is_its_own or kwargs.get("lazy") else Query(name, plain, args, kwargs)


class Query(Job):
    def __init__(self, name: str, plain: Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self.name, self.function = name, f"{'polars' if name == 'collect_all' else 'LazyFrame'}.{name}"
        if name == "collect_all" and (args or "lazy_frames" in kwargs):
            # They may come from a generator, and are needed more than once.
            kwargs = dict(kwargs)
            args = (list(args[0] if args else kwargs.pop("lazy_frames")), *args[1:])
        super().__init__(plain, args, kwargs)
        self.queries: list[Any] = args[0] if args and name == "collect_all" else list(args[:1])
        self._refusals: list[str | None] = []
        self._frames: list[Any] = []
        named = engine.named_by(kwargs.get("engine"))
        self.names_gpu = named == "gpu"
        if named == "cpu" or kwargs.get("streaming"):
            self.kept_because = NAMES_THE_CPU
        elif kwargs.get("background"):
            self.obstacle = "the GPU engine can't run a query in the background"
        elif self.plan and any("Sink" in step or step == "Hidden" for step in self.plan.steps):
            is_sink = any("SINK" in query.explain(optimized=False) for query in self.queries)
            self.kept_because = "a lazy sink is left to Polars's own writer" if is_sink else None

    @functools.cached_property
    def plan(self) -> Plan | None:
        try:
            return Plan(self.queries)
        except Exception as error:
            if is_from_signal_handler(error):
                raise
            # The query has a mistake, which the call itself will report.
            return None

    def work(self) -> Work | None:
        return self.plan.work() if self.plan else None

    def as_written(self) -> Any:
        with engine.translations_into(self._refusals):
            return super().as_written()

    def on_gpu(self) -> Any:
        """A sink's file is written by Polars itself, and so is the same byte for byte."""
        options = {name: self.kwargs[name] for name in ("optimizations",) if name in self.kwargs}
        options = {**(self.kwargs if self.name == "collect" else options), "engine": engine.ours()}
        with engine.translations_into(self._refusals):
            self._frames = [query.collect(**options) for query in self.queries]
        if self.name.startswith("sink"):
            return self.plain(self._frames[0].lazy(), *self.args[1:], **self.kwargs)
        return self._frames[0] if self.name == "collect" else list(self._frames)

    def fallback(self) -> str | None:
        if self.names_gpu and not self._refusals:
            return "Polars did not hand it to the GPU engine"
        return next(filter(None, self._refusals), None)

    def foreseen_fallback(self) -> str | None:
        plans = (query.explain(optimized=False) for query in self.queries) if self.plan else ()
        return engine.PYTHON_FUNCTION if any(sign in plan for plan in plans for sign in _PYTHON) else None

    def compare(self, result: Any) -> Difference | None:
        if self.plan is None or "PythonScan" in self.plan.steps:
            raise UncheckedError("it would run your own code twice")
        if not self._frames and self.name.startswith("sink"):
            raise UncheckedError("it would write its file twice")
        frames = self._frames or (result if self.name == "collect_all" else [result])
        is_unordered = bool(self.plan.steps & UNORDERED)
        for query, gpu in zip(self.queries, frames, strict=True):
            cpu = query.collect(engine="in-memory")
            if found := verifying.between(sys.modules["polars"], cpu, gpu, is_unordered):
                if verifying.between(
                    sys.modules["polars"], cpu, query.collect(engine="in-memory"), is_unordered
                ):
                    raise UncheckedError("its result changes from run to run on the CPU too")
                return found
        return None
