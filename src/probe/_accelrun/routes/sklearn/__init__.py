"""scikit-learn, UMAP and HDBSCAN, which run on the GPU through cuml.accel."""

import atexit
import builtins
import contextlib
import importlib
import io
import os
import sys
from typing import Any

from ... import imports, route
from ...accelerator import Accelerator
from ...base import config, journal
from ...base.hooks import Arguments, Instead, around, hook, patch
from ...entries import cuml as entry
from ...record import calls
from .. import inheritance, postponed_imports
from . import (
    attributes,
    other_calls,
    pickling,
    plain,
    rewrites,
    support,
    through_cupy,
    treelite,
    uploads,
    verifying,
    workers,
)
from .cuml import Cuml, being_fitted
from .neighbours import Neighbours


class Adapter(Accelerator):
    has_proxies = True

    @property
    def known_release(self) -> str:
        return str(support.known()["release"])

    def add_routes(self, corrects: bool) -> None:
        self._route, self._corrects = Cuml(self), corrects
        self._route.is_stock = not corrects
        if corrects:
            for kind in (Neighbours, *rewrites.ROUTES, *through_cupy.ROUTES):
                route.add(kind(self))
            other_calls.attach()
            workers.attach()
        route.add(self._route)

    def watch_library(self) -> None:
        self.is_watching = True
        for module in support.known()["estimators"]:
            imports.after(module, plain.watch_module)

    def patch_upstream(self) -> None:
        # This is read now, because upstream sets the variable itself later on.
        self._is_verbose = os.environ.get("CUML_ACCEL_LOG_LEVEL", "").lower() in ("info", "debug")
        imports.after("cuml.accel.core", self._adjust)
        imports.after(entry.MODULE, self._attach)
        imports.intercept("cuml.internals.logger", _load_logger)
        if self._corrects and not self.is_watching:
            postponed_imports.arrange("cuml", self.release())

    def import_upstream(self) -> None:
        importlib.import_module("cuml.accel.core").install(disable_uvm=True)
        if self.is_watching:
            _allow_gpu_arrays()

    def set_up_memory(self) -> None:
        core: Any = importlib.import_module("cuml.accel.core")
        # `install` returns early when it finds itself installed, before it reaches the memory.
        enabled, core.enabled = core.enabled, lambda: False
        try:
            core.install()
        finally:
            core.enabled = enabled

    def host_copy(self, value: Any) -> Any:
        return entry.on_host(value)

    def silence_launcher(self) -> None:
        results: Any = getattr(sys.modules.get("cuml.accel.profilers"), "ProfileResults", None)
        if hasattr(results, "print_report"):
            # Not drawing the table also saves importing rich.
            atexit.register(setattr, results, "print_report", results.print_report)
            results.print_report = lambda self: None
        else:
            atexit.register(setattr, sys, "stdout", sys.stdout)
            sys.stdout = io.StringIO()

    @hook
    def _adjust(self, core: Any) -> None:
        patch(core.ACCEL, "install", self._leave_the_classes)
        patch(core, "install", _choose_memory)
        core.logger._log = self._log

    @hook
    def _leave_the_classes(self) -> Instead | None:
        """Upstream is about to put its proxies in place of scikit-learn's classes."""
        self._route.check_needs()
        if self._route.off_because and not self._corrects:
            journal.tell("incomplete", f"scikit-learn's calls are not recorded: {self._route.off_because}")
        elif self._route.off_because and not self.is_watching:
            self.watch_library()
        return Instead(lambda: None) if self.is_watching else None

    @hook
    def _attach(self, module: Any) -> None:
        self._route.check_needs()
        if self._route.off_because:
            return
        entry.attach(has_proxies=not self.is_watching)
        if config.current.verify or config.current.in_kernel:
            verifying.check_attributes(module.ProxyBase)
        if self._corrects:
            pickling.attach(module)
            uploads.attach()
            treelite.attach()
            patch(module.ProxyBase, "_sync_attrs_to_cpu", attributes.unless_up_to_date, attributes.complete)
            patch(module.ProxyBase, "__getattr__", attributes.give_private)
            inheritance.fetch_before_a_fork(module.ProxyBase, _fetch)

    @hook
    def _log(self, message: object) -> None:
        if self._is_verbose:
            print(f"[cuml.accel] {message}", file=sys.stderr)
        # The probe's own check of CUDA explains this failure better.
        elif "cudaDevAttrConcurrentManagedAccess" not in str(message):
            journal.tell("note", f"cuml.accel says: {message}")


def _allow_gpu_arrays() -> None:
    """cuML's scalers run scikit-learn's code on GPU arrays, which takes one of upstream's patches."""
    # Older releases have neither those scalers nor the patch.
    with contextlib.suppress(ModuleNotFoundError):
        patches: Any = importlib.import_module("cuml.accel._patches.sklearn.utils._array_api")
        arrays: Any = importlib.import_module("sklearn.utils._array_api")
        arrays._check_array_api_dispatch = patches._check_array_api_dispatch


def _fetch(estimator: Any) -> object:
    # In the middle of a fit, upstream would copy nothing, and then take the copy to be up to date.
    if id(estimator) not in being_fitted:
        estimator._sync_attrs_to_cpu()
    return estimator._gpu


@hook
def _choose_memory(disable_uvm: bool = False, *args: Any, **kwargs: Any) -> Arguments:
    return Arguments((disable_uvm or not config.current.managed_memory, *args), kwargs)


def _load_logger(module: Any, execute: Any) -> None:
    """cuML's C++ warnings go through the `print` that its logger binds as it loads."""
    plain, builtins.print = builtins.print, around(builtins.print, _print_to_stderr)
    try:
        execute(module)
    finally:
        builtins.print = plain


@hook
def _print_to_stderr(*args: Any, **kwargs: Any) -> Arguments | None:
    return Arguments(args, {"file": sys.stderr, **kwargs}) if calls.local.thread.call else None
