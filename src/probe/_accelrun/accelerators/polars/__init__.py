"""Polars, whose lazy queries take the parameter `engine`. cudf-polars is its engine for the GPU."""

import functools
import importlib
from collections.abc import Iterator
from typing import Any

from ... import imports
from ...hooks import protected
from ..base import cuda_left_alone
from ..switching import Describe, SwitchAdapter
from . import engine, jobs

_SINKS = ("sink_csv", "sink_ipc", "sink_ndjson", "sink_parquet")


class Adapter(SwitchAdapter):
    def prepare(self) -> None:
        imports.after("cudf_polars", protected(engine.watch_translations))

    def load(self) -> None:
        with cuda_left_alone():
            importlib.import_module("cudf_polars")

    def connect(self) -> None:
        engine.choose_memory()

    def functions(self, library: Any) -> Iterator[tuple[Any, str, Describe]]:
        yield library, "collect_all", functools.partial(jobs.describe, "collect_all")
        for name in filter(vars(library.LazyFrame).__contains__, ("collect", *_SINKS)):
            yield library.LazyFrame, name, functools.partial(jobs.describe, name)
