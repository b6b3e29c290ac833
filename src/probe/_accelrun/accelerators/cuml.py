"""cuml.accel, whose proxy estimators send each call through `ProxyBase._call_method`."""

import atexit
import builtins
import importlib
import io
import os
import sys
from contextlib import contextmanager
from typing import Any

from .. import imports
from ..guard import Arguments, Refusal, around, hook, patch, protected
from ..record import calls, journal, sites
from ..record.ownership import LIBRARY
from ..runtime import config, cuda
from .base import BaseAdapter, cuda_left_alone, noted_if_missing

#: Estimator classes that a third-party library has made for its own use.
_made_by_libraries: set[type] = set()


class Adapter(BaseAdapter):
    proxy_module = "cuml.accel.estimator_proxy"

    def prepare(self) -> None:
        # This is read now, because upstream sets the variable itself later on.
        self._is_verbose = os.environ.get("CUML_ACCEL_LOG_LEVEL", "").lower() in ("info", "debug")
        imports.after("cuml.accel.core", protected(self._adjust))
        imports.intercept("cuml.internals.logger", _load_logger)

    def load(self) -> None:
        with cuda_left_alone():
            importlib.import_module("cuml.accel.core").install(disable_uvm=True)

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
        self._unsupported = proxies.UnsupportedOnGPU
        patch(proxies.profilers, "track_gpu_call", self._obey)
        patch(proxies.ProxyBase, "_call_method", self._ask, self.leave)

    @hook
    def _ask(self, estimator: object, method: str, /, *args: Any, **kwargs: Any) -> object:
        return self.ask(f"{type(estimator).__name__}.{method}", (estimator, *args), kwargs)

    @hook
    def _obey(self, *args: Any, **kwargs: Any) -> Refusal | None:
        """Upstream takes the CPU path when its GPU path raises `UnsupportedOnGPU`."""
        reason = self.cpu_reason()
        return None if reason is None else Refusal(self._unsupported(reason))

    def record_calls(self, proxies: Any) -> None:
        """`_call_method` spans a call, transfers included. The profiler's functions say which way it went."""
        patch(proxies.profilers, "track_gpu_call", _note_gpu)
        patch(proxies.profilers, "track_cpu_call", _note_cpu)
        patch(proxies.ProxyBase, "__init__", _note_maker, encloses=True)
        patch(proxies.ProxyBase, "_call_method", self._begin, self._end, encloses=True)

    @hook
    def _begin(self, estimator: object, method: str, /, *args: Any, **kwargs: Any) -> calls.Call:
        calls.wait_for_gpu()
        # `set_output` and its like only change settings.
        name = None if method.startswith("set_") else f"{type(estimator).__name__}.{method}"
        return calls.Call(name, owner=type(estimator))

    @hook
    def _end(self, call: calls.Call, _result: object, error: BaseException | None) -> None:
        if not call.close() or call.function is None:
            return
        if error is not None:
            call.outcome, call.reason = "failed", journal.describe(error)
        if call.outcome is None or (call.outcome == "gpu" and not cuda.usable()):
            return
        site = sites.of_caller()
        # Where a search or a pipeline calls the user's estimator, the user still chose its parameters.
        origin = "library" if site.through == LIBRARY and call.owner in _made_by_libraries else "user"
        call.count(self.row.name, site, "nested" if site.is_nested else origin)


@hook
def _note_gpu(*args: Any, **kwargs: Any) -> None:
    calls.mark("gpu", None)


@hook
def _note_cpu(*args: Any, reason: object = None, **kwargs: Any) -> None:
    calls.mark("cpu", journal.shorten(str(reason)) if reason else None)


@hook
def _note_maker(estimator: object, /, *args: Any, **kwargs: Any) -> None:
    if sites.of_caller().through == LIBRARY:
        _made_by_libraries.add(type(estimator))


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


def new_estimator(cls: Any) -> Any:
    """An empty estimator to unpickle into: cuML's, where it has one for this class.

    cuml.accel replaces `sklearn.svm.SVC`, and a pickle names `sklearn.svm._classes.SVC`. Left alone, an
    estimator from a machine without cuML would arrive as scikit-learn's own, and never touch the GPU.
    """
    estimator = cls.__new__(cls)
    parts = cls.__module__.split(".")
    public = importlib.import_module(".".join(parts[: 2 if parts[0] == "sklearn" else 1]))
    proxy: Any = getattr(public, cls.__name__, None)
    if getattr(proxy, "_cpu_class", None) is not cls:
        return estimator
    wrapped = proxy.__new__(proxy)
    vars(wrapped).update(_cpu=estimator, _gpu=None, _synced=False)
    return wrapped


def set_state(estimator: Any, state: Any) -> None:
    vars(estimator).get("_cpu", estimator).__setstate__(state)
