"""Lays every patch in wait for the module that it belongs to."""

from __future__ import annotations

import builtins
import contextlib
import functools
import importlib
import os
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from . import calls, children, config, cudf_probe, cuml_probe, estimators, imports, journal, sites

#: Where cuDF's pool starts. Upstream takes 80% of the free memory, which starves workers.
INITIAL_POOL_BYTES = 256 << 20
#: Why the calls of an accelerator cannot be seen.
problems: dict[str, str] = {}
#: Whether upstream's log was asked for. Upstream sets the variable itself later on.
_verbose = os.environ.get("CUML_ACCEL_LOG_LEVEL", "").lower() in ("info", "debug")


def lay() -> None:
    settings = config.current
    if settings.on_gpu:
        imports.after("cupy", _provide_nvrtc)
        imports.before_search("torch", provide_linker)
    if "cudf" in settings.accelerators:
        _patch("cudf.pandas", _size_pool, "cuDF's pool size")
    if "cuml" in settings.accelerators:
        _patch("cuml.accel.core", _adjust_cuml, "cuML's log and memory settings")
        imports.intercept("cuml.internals.logger", _divert_native_log)
    if not settings.profile:
        return
    if "cudf" in settings.accelerators:
        _patch("cudf.pandas.fast_slow_proxy", cudf_probe.attach, "cudf")
    if "cuml" in settings.accelerators:
        _patch("cuml.accel.estimator_proxy", cuml_probe.attach, "cuml")
    _patch("subprocess", children.attach, "child processes")
    _patch("sklearn.base", estimators.attach, "scikit-learn's estimators")
    _patch("sklearn.utils.parallel", _follow_tasks, "the lines behind scikit-learn's workers")


def _patch(module: str, attach: Callable[[Any], None], subject: str) -> None:
    def guarded(loaded: Any) -> None:
        try:
            attach(loaded)
        except Exception as error:
            problems[subject] = calls.describe(error)
            if subject not in ("cudf", "cuml"):
                journal.tell("note", f"could not reach {subject} ({problems[subject]})")

    imports.after(module, guarded)


def unseen(accelerator: str) -> str | None:
    """Why the probe cannot see a loaded accelerator's calls, or None if it can."""
    if accelerator in calls.hooked:
        return None
    return problems.get(accelerator, "its hooks were not found")


def _follow_tasks(parallel: Any) -> None:
    sites.follow_tasks(parallel, calls.is_timing)


def _provide_nvrtc(cupy: Any) -> None:
    """CuPy 13 finds CUDA's compiler only in a toolkit, unless the wheel's is loaded already."""
    with contextlib.suppress(Exception):
        if cupy.__version__.startswith("13."):
            importlib.import_module("cuda.pathfinder").load_nvidia_dynamic_lib("nvrtc")


def provide_linker() -> None:
    """Load the newest nvJitLink before PyTorch loads the older one that it pins.

    A process keeps the first copy that it loads. A newer one serves PyTorch, and an older one fails cuDF.
    """
    with contextlib.suppress(Exception):
        importlib.import_module("cuda.pathfinder").load_nvidia_dynamic_lib("nvJitLink")


def _size_pool(package: Any) -> None:
    install, memory = package.install, package.rmm.mr
    measure = memory.available_device_memory

    def measure_less() -> tuple[int, int]:
        free, total = measure()
        return min(free, INITIAL_POOL_BYTES), total

    @functools.wraps(install)
    def sized(*args: Any, **kwargs: Any) -> Any:
        if config.current.small_pool:
            memory.available_device_memory = measure_less
        try:
            return install(*args, **kwargs)
        finally:
            memory.available_device_memory = measure

    package.install = sized


def _adjust_cuml(core: Any) -> None:
    install = core.install

    @functools.wraps(install)
    def adjusted(disable_uvm: bool = False, *args: Any, **kwargs: Any) -> Any:
        return install(disable_uvm or not config.current.managed_memory, *args, **kwargs)

    def log(message: object) -> None:
        if _verbose:
            print(f"[cuml.accel] {message}", file=sys.stderr)
        else:
            journal.tell("log", str(message))

    core.install = adjusted
    core.logger._log = log


def _divert_native_log(module: ModuleType, execute: Callable[[ModuleType], None]) -> None:
    """cuML's C++ warnings go through the `print` that its logger binds as it loads."""
    plain = builtins.print

    def diverted(*args: Any, **kwargs: Any) -> None:
        if calls.local.thread.depth:
            kwargs.setdefault("file", sys.stderr)
        plain(*args, **kwargs)

    builtins.print = diverted
    try:
        execute(module)
    finally:
        builtins.print = plain
