"""Decides, as a process starts, what part it plays in the run.

Most child processes never touch an accelerated library, so very little is loaded for them.
accelrun knows the probe's folder on PYTHONPATH by this file's path, which must stay as it is.
"""

import os
import sys

from . import bytecode, imports

_KERNELS = {"ipykernel", "ipykernel_launcher"}
_has_started = False


def start() -> None:
    global _has_started
    if _has_started:
        return
    _has_started = True
    bytecode.keep()
    # These are read now, before the script can change its environment or fork.
    settings, first_pid = os.environ["_ACCELRUN_RUN"], os.getpid()
    role = os.environ.pop("_ACCELRUN_MAIN", None)
    if role == "server":
        return
    if role:
        from .base import config
        from .runtime import main

        main.prepare(settings)
        if config.current.spawns_a_nursery:
            from .warm import nursery

            nursery.spawn()
        return
    if _is_an_installer():
        _move_to_the_users_python()
        return
    _move_to_the_runs_python()
    if "_ACCELRUN_KERNEL" in os.environ and not _KERNELS.isdisjoint(sys.orig_argv):
        from .notebooks import live

        live.join_the_kernel()
        return
    if any("/mlflow/utils/_capture_" in word for word in sys.orig_argv):
        from .runtime import mlflow

        mlflow.load_in_the_users_environment(settings)
        return

    def on_import(module: "imports.ModuleType", _execute: object) -> None:
        from .runtime import triggers

        triggers.import_accelerated(module, settings, first_pid)

    for name in os.environ.get("_ACCELRUN_IMPORTS", "").split():
        imports.intercept(name, on_import)


def _move_to_the_runs_python() -> None:
    """A command such as `jupyter-lab` names the user's own Python, which does not see the store's RAPIDS."""
    users_prefix, _, python = os.environ.get("_ACCELRUN_PYTHONS", "").partition("\n")
    is_the_users = sys.prefix == users_prefix and os.path.realpath(sys.executable) == os.path.realpath(python)
    # A program that embeds Python has no arguments for it.
    if is_the_users and sys.orig_argv[1:] and sys.executable != python:
        os.execv(python, [python, *sys.orig_argv[1:]])


def _is_an_installer() -> bool:
    """Whether a live kernel, which has RAPIDS on top of the user's environment, has started pip or uv."""
    words = [os.path.basename(word) for word in sys.orig_argv[1:3]]
    is_named = words in (["-m", "pip"], ["-m", "uv"]) or words[:1] in (["pip"], ["pip3"])
    return is_named and "_ACCELRUN_USERS_PYTHON" in os.environ


def _move_to_the_users_python() -> None:
    """`%pip install` is meant for the user's own environment. One that uv has made has no pip."""
    import importlib.util
    import shutil

    python, is_module = os.environ.pop("_ACCELRUN_USERS_PYTHON"), sys.orig_argv[1] == "-m"
    module, *words = sys.orig_argv[2:] if is_module else ["pip", *sys.orig_argv[2:]]
    del os.environ["_ACCELRUN_RUN"]
    if importlib.util.find_spec(module) is None and (uv := shutil.which("uv")):
        os.execve(uv, [uv, *["pip"] * (module == "pip"), *words], {**os.environ, "UV_PYTHON": python})
    os.execv(python, [python, "-m", module, *words])
