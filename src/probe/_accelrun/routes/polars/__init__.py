"""Polars, whose lazy queries take the parameter `engine`. cudf-polars is its engine for the GPU."""

import importlib
from functools import partial
from typing import Any

from ... import route
from ...accelerator import Accelerator
from ...base.hooks import Function, hook, patch_later
from ...entries import function
from ...record import sites
from ...request import Request
from . import callbacks, engine
from .queries import GpuEngine, Query

_SINKS = ("sink_csv", "sink_ipc", "sink_ndjson", "sink_parquet")


class Adapter(Accelerator):
    def add_routes(self, corrects: bool) -> None:
        route.add(GpuEngine(self))

    @hook
    def wrap_functions(self, library: Any) -> None:
        function.watch(library, "collect_all", partial(_describe, "polars.collect_all"), "polars")
        for name in ("collect", *_SINKS):
            function.watch(library.LazyFrame, name, partial(_describe, f"LazyFrame.{name}"), "polars")
        callbacks.attach(library)

    def patch_upstream(self) -> None:
        patch_later("cudf_polars", "Translator.translate_ir", after=engine.note_refusal)

    def import_upstream(self) -> None:
        importlib.import_module("cudf_polars")

    def set_up_memory(self) -> None:
        engine.choose_memory()


@hook
def _describe(name: str, plain: Function, args: Any, kwargs: Any, _caller: object) -> Request | None:
    """Polars makes its eager calls through lazy queries. A lazy sink only adds a step to its query."""
    caller = sites.nearest_caller()[1]
    is_its_own = caller is not None and str(caller.f_globals.get("__name__")).startswith("polars.")
    return None if is_its_own or kwargs.get("lazy") else Query(name, plain, args, kwargs)
