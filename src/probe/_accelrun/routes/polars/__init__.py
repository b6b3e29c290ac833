"""Polars, whose lazy queries take the parameter `engine`. cudf-polars is its engine for the GPU."""

import importlib
from functools import partial
from typing import Any

from ... import imports, route
from ...accelerator import Accelerator
from ...base.hooks import Function, hook, patch_later
from ...entries import function
from ...record import sites
from ...request import Request
from . import callbacks, corrections, engine, guards
from .queries import CorrectedGpuEngine, GpuEngine, Query

_SINKS = ("sink_csv", "sink_ipc", "sink_ndjson", "sink_parquet")


class Adapter(Accelerator):
    @property
    def known_release(self) -> str:
        return max(guards.known())

    def add_routes(self, corrects: bool) -> None:
        self._corrects = corrects
        route.add((CorrectedGpuEngine if corrects else GpuEngine)(self))

    @hook
    def wrap_functions(self, library: Any) -> None:
        function.watch(library, "collect_all", partial(self._describe, "polars.collect_all"), "polars")
        for name in ("collect", *_SINKS):
            function.watch(library.LazyFrame, name, partial(self._describe, f"LazyFrame.{name}"), "polars")
        callbacks.attach(library)

    def patch_upstream(self) -> None:
        patch_later("cudf_polars", "Translator.translate_ir", after=engine.note_refusal)
        if self._corrects:
            imports.after(corrections.MODULE, corrections.attach)

    def import_upstream(self) -> None:
        importlib.import_module("cudf_polars")

    def set_up_memory(self) -> None:
        engine.choose_memory()

    @hook
    def _describe(self, name: str, plain: Function, args: Any, kwargs: Any, _: object) -> Request | None:
        """Polars makes its eager calls through lazy queries. A lazy sink only adds a step to its query."""
        caller = sites.nearest_caller()[1]
        if kwargs.get("lazy") or (caller and str(caller.f_globals.get("__name__")).startswith("polars.")):
            return None
        query = Query(name, plain, args, kwargs)
        query.release = self.release()
        return query
