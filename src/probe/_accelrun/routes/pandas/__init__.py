"""pandas, which runs on the GPU through cudf.pandas."""

import importlib
import os
import sys
from contextlib import AbstractContextManager
from typing import Any

from ... import imports, route
from ...accelerator import Accelerator, chosen
from ...base import config, cuda, interruptions, journal
from ...base.hooks import Instead, hook, patch
from ...base.traits import is_on_gpu, is_pandas_2
from ...entries import cudf as entry
from ...guards import spelt_out
from ...record import ownership
from ...request import Request
from .. import inheritance, postponed_imports
from . import (
    attributes,
    callbacks,
    chained,
    display,
    module_names,
    narrowing,
    objects,
    obstacles,
    pickling,
    plain,
    rewrites,
    sending,
    transfers,
    unpickling,
    verifying,
    views,
)
from .cudf import CorrectedCudf, Cudf
from .rewrites.files.routes import Reading, Writing, has_chunks

#: Where the pool starts. Upstream takes 80% of the free memory, which starves workers.
INITIAL_POOL_BYTES = 256 << 20
#: No frame is uploaded for one of these.
_DESCRIPTIONS = spelt_out("{DataFrame,Series}.{columns,shape,ndim,size,empty}")
_WRAPPERS = "cudf.pandas._wrappers.pandas"


class Adapter(Accelerator):
    has_proxies = True
    early_variables = ("CUDF_PANDAS_RMM_MODE",)
    _is_sizing_pool = False

    @property
    def known_release(self) -> str:
        return str(obstacles.known()["release"])

    def add_routes(self, corrects: bool) -> None:
        self._route, self._corrects = (CorrectedCudf if corrects else Cudf)(self), corrects
        self._reading = Reading(self)
        for each in (
            (self._reading, Writing(self), *(kind(self) for kind in rewrites.ROUTES)) if corrects else ()
        ):
            route.add(each)
        route.add(self._route)

    @hook
    def wrap_functions(self, pandas: Any) -> None:
        (plain.watch_heavy if self.row.name in config.current.left_off else plain.watch_all)(pandas)

    def patch_upstream(self) -> None:
        ownership.add_plumbing("cudf/pandas/", "nvtx/")
        imports.after("cudf.pandas", self._attach)
        if self._corrects:
            imports.after(module_names.MODULE, module_names.mend)
        if self._corrects and [each for each in chosen() if each.has_proxies] == [self]:
            postponed_imports.arrange("cudf", self.release())

    def import_upstream(self) -> None:
        importlib.import_module("cudf.pandas").install()

    def set_up_memory(self) -> None:
        is_chosen = (
            os.environ.get("CUDF_PANDAS_RMM_MODE") not in (None, "pool") or not config.current.small_pool
        )
        if config.current.in_kernel and not is_chosen:
            # Upstream's own pool never shrinks.
            os.environ["CUDF_PANDAS_RMM_MODE"] = "async" if cuda.has_memory_pools() else "cuda"
        self.import_upstream()

    def give_back_memory(self) -> None:
        if self.is_loaded and cuda.usable():
            with interruptions.errors_ignored():
                one_byte = sys.modules["rmm"].DeviceBuffer(size=1)
                cuda.trim_pool_of(one_byte.ptr)

    def bare(self, value: Any) -> Any:
        return entry.bare(value) if entry.proxies and entry.is_proxy(value) else value

    def host_copy(self, value: Any) -> Any:
        return verifying.host_copy(value) if entry.proxies else value

    def set_aside(self) -> AbstractContextManager[object]:
        return entry.real_pandas()

    @hook
    def _attach(self, package: Any) -> None:
        patch(package, "install", self._begin_install, self._end_install)
        self._route.check_needs()
        self._reading.off_because = self._route.off_because
        if self._route.off_because and self._corrects and not self.is_watching and not package.LOADED:
            self.watch_library()
        elif self._route.off_because:
            journal.tell("incomplete", f"pandas's calls are not recorded: {self._route.off_because}")
        else:
            entry.attach(_corrected if self._corrects else pickling.with_a_note)
            if self._corrects:
                patch(entry.proxies, "_replace_closurevars", after=callbacks.keep_variables)
                inheritance.fetch_before_a_fork(entry.proxies._FastSlowProxy, _fetch)
            imports.after(_WRAPPERS, self._patch_proxies)
        patch(package.rmm.mr, "available_device_memory", after=self._report_less_memory)

    @hook
    def _patch_proxies(self, wrappers: Any) -> None:
        if config.current.profile:
            transfers.attach(wrappers)
        if self._corrects:
            objects.attach(wrappers)
            attributes.attach(wrappers)
            display.attach(wrappers)
            pickling.attach(wrappers)
            unpickling.attach()
            sending.attach(wrappers)
            if is_pandas_2():
                views.attach(wrappers)
        else:
            pickling.note_each_pickle()

    @hook
    def _begin_install(self, *args: Any, **kwargs: Any) -> Instead | bool:
        if self.is_watching and self._route.off_because:
            return Instead(lambda: None)
        self._is_sizing_pool = config.current.small_pool
        return True

    @hook
    def _end_install(self, *_: object) -> None:
        self._is_sizing_pool = False

    @hook
    def _report_less_memory(self, _args: object, measured: Any, error: object) -> tuple[int, int] | None:
        if error is not None or not self._is_sizing_pool:
            return None
        free, total = measured
        return min(free, INITIAL_POOL_BYTES), total


def _corrected(call: entry.ProxyCall) -> Request:
    call.narrowed = narrowing.operands
    call.gives_plain_items = call.method in objects.GIVE_ITEMS and objects.has_plain_items(call.data)
    if call.is_lookup and call.reported in _DESCRIPTIONS and not is_on_gpu(entry.bare(call.raw[0])):
        call.kept_because = "it only describes data that is on the CPU"
    if has_chunks(call):
        is_reading = call.method in ("__next__", "get_chunk", "read")
        call.reported, call.typed = "read_csv" if is_reading else None, None
    if call.method in views.ARRAYS or is_pandas_2():
        views.follow(call)
    elif warning := chained.with_a_warning(call):
        return warning
    return callbacks.with_functions_called_first(call)


def _fetch(proxy: Any) -> None:
    if type(entry.bare(proxy)).__module__.startswith("cudf."):
        entry.proxies._slow_arg(proxy)
