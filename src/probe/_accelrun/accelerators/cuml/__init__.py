"""cuml.accel, whose proxy estimators send each call through `ProxyBase._call_method`."""

import atexit
import builtins
import importlib
import io
import os
import sys
from contextlib import contextmanager
from typing import Any

from ... import imports
from ...hooks import Arguments, around, hook, patch, protected
from ...record import calls, journal
from ...runtime import config
from .. import inheritance
from ..base import cuda_left_alone, noted_if_missing
from ..proxying import ProxyAdapter
from . import attributes, leaves, pickling, placing, recording, treelite_warning, uploads


class Adapter(ProxyAdapter):
    proxy_module = "cuml.accel.estimator_proxy"

    def prepare(self) -> None:
        # This is read now, because upstream sets the variable itself later on.
        self._is_verbose = os.environ.get("CUML_ACCEL_LOG_LEVEL", "").lower() in ("info", "debug")
        imports.after("cuml.accel.core", protected(self._adjust))
        imports.intercept("cuml.internals.logger", _load_logger)

    def load(self) -> None:
        with cuda_left_alone():
            core: Any = importlib.import_module("cuml.accel.core")
            if config.current.fastest:
                # Upstream then sets itself up, and leaves scikit-learn as it is.
                core.ACCEL.install = lambda: None
            core.install(disable_uvm=True)
            if config.current.fastest:
                from . import late

                late.allow_gpu_arrays()

    def stand_by(self) -> None:
        from . import late

        late.attach(self.row.name, self.placer.place)

    def forecast(self) -> None:
        from . import forecast

        forecast.attach(self.row)

    def connect(self) -> None:
        core: Any = importlib.import_module("cuml.accel.core")
        # `install` returns early when it finds itself installed, before it reaches the memory.
        enabled, core.enabled = core.enabled, lambda: False
        try:
            core.install()
        finally:
            core.enabled = enabled

    @contextmanager
    def profile(self) -> Any:
        with importlib.import_module("cuml.accel").profile(quiet=True) as results:
            yield results.print_report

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
        with noted_if_missing("cuML's log and memory settings"):
            patch(core, "install", _choose_memory)
            core.logger._log = protected(self._log)

    @hook
    def _log(self, message: object) -> None:
        if self._is_verbose:
            print(f"[cuml.accel] {message}", file=sys.stderr)
        # The probe's own check of CUDA explains this failure better.
        elif "cudaDevAttrConcurrentManagedAccess" not in str(message):
            journal.tell("note", f"cuml.accel says: {message}")

    def place_calls(self, proxies: Any) -> None:
        # Under `--fastest`, a call reaches a proxy only once its costs have sent it there.
        placing.attach(proxies, self.placer.by_guards if config.current.fastest else self.placer.place)

    def record_calls(self, proxies: Any) -> None:
        recording.attach(proxies, self.row.name)

    def verify_calls(self, proxies: Any) -> None:
        from . import verifying

        verifying.attach(proxies)

    def keep_answers(self, proxies: Any) -> None:
        placing.rescue_calls(proxies)
        pickling.attach(proxies)
        uploads.attach()
        treelite_warning.attach()
        leaves.attach()
        patch(proxies.ProxyBase, "_sync_attrs_to_cpu", after=attributes.complete)
        inheritance.fetch_before_a_fork(proxies.ProxyBase, _fetch)

    def host_copy(self, value: Any) -> Any:
        return value.get() if type(value).__module__.startswith("cupy") else value


def _fetch(estimator: Any) -> object:
    # In the middle of a fit, upstream would copy nothing, and then take the copy to be up to date.
    if id(estimator) not in placing.being_fitted:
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
