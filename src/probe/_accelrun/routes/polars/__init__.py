"""Polars, whose lazy queries take the parameter `engine`. cudf-polars is its engine for the GPU."""

import importlib
from typing import Any

from ... import imports, route
from ...accelerator import Accelerator
from ...base.hooks import Function, hook, protected
from ...entries import function
from ...record import sites
from ...request import Request
from . import callbacks, engine
from .queries import GpuEngine, Query

_SINKS = ("sink_csv", "sink_ipc", "sink_ndjson", "sink_parquet")


class Adapter(Accelerator):
    def add_routes(self, corrects: bool) -> None:
        route.add(GpuEngine(self))

    def watch_library(self) -> None:
        super().watch_library()
        imports.after("polars", protected(_watch))

    def patch_upstream(self) -> None:
        imports.after("cudf_polars", protected(engine.watch_translations))

    def import_upstream(self) -> None:
        importlib.import_module("cudf_polars")

    def set_up_memory(self) -> None:
        engine.choose_memory()


@hook
def _watch(library: Any) -> None:
    function.watch(library, "collect_all", _Member("polars.collect_all").describe, "polars")
    for name in ("collect", *_SINKS):
        function.watch(library.LazyFrame, name, _Member(f"LazyFrame.{name}").describe, "polars")
    callbacks.attach(library)


class _Member:
    def __init__(self, name: str) -> None:
        self.name = name

    @hook
    def describe(self, plain: Function, args: Any, kwargs: Any, _caller: object) -> Request | None:
        """Polars makes its eager calls through lazy queries. A lazy sink only adds a step to its query."""
        caller = sites.nearest_caller()[1]
        is_its_own = caller is not None and str(caller.f_globals.get("__name__")).startswith("polars.")
        return None if is_its_own or kwargs.get("lazy") else Query(self.name, plain, args, kwargs)
