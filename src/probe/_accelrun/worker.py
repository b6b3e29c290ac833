"""Accelerates a child process, at its first import of an accelerated library."""

from __future__ import annotations

import atexit
import gc
import itertools
import os
import sys

from . import (
    accelerators,
    boot,
    calls,
    config,
    cuda,
    cudf_probe,
    cuml_probe,
    flags,
    hooks,
    imports,
    journal,
    open_files,
)

_loaded: list[str] = []
_prepared = False
_is_fork_server = any("multiprocessing.forkserver import" in word for word in sys.orig_argv)


def accelerate(settings: str, wanted: str) -> None:
    """Load `wanted` if the run uses it. cuML brings cuDF before it, as in the parent."""
    if not _prepared:
        _prepare(settings)
    for name in boot.TRIGGERS[wanted]:
        imports.cancel(name)
    chosen = config.current.accelerators
    pending = chosen[: chosen.index(wanted) + 1] if wanted in chosen else []
    pending = [accelerator for accelerator in pending if accelerator not in _loaded]
    calls.live = False
    collects = gc.isenabled()
    # As in the main process: collections among what these imports make would free nothing.
    gc.disable()
    try:
        for accelerator in pending:
            with flags.warnings_set_aside():
                _load(accelerator)
            gc.freeze()
    finally:
        calls.live = True
        if collects:
            gc.enable()


def _prepare(settings: str) -> None:
    global _prepared
    _prepared = True
    config.load(settings)
    cudf_probe.hold_back = cuml_probe.hold_back = _is_fork_server
    os.register_at_fork(after_in_child=_leave_fork_server)
    hooks.lay()
    atexit.register(open_files.call_on_each, "flush")
    # Here the script's own modules are frozen too, and have to be released as usual.
    atexit.register(gc.unfreeze)


def _load(accelerator: str) -> None:
    _loaded.append(accelerator)
    for name in boot.TRIGGERS[accelerator]:
        imports.cancel(name)
    if not _is_fork_server:
        _start_cuda()
    try:
        accelerators.load(accelerator)
    except Exception as error:
        _loaded.remove(accelerator)
        _give_up(accelerator, error)
        return
    if config.current.profile and (problem := hooks.unseen(accelerator)):
        journal.tell("gap", f"a child process's {accelerator} calls could not be seen: {problem}")
    if not _is_fork_server:
        _connect(accelerator)


def _connect(accelerator: str) -> None:
    cuda.wait()
    try:
        if cuda.usable():
            accelerators.connect(accelerator)
        elif config.current.check_cuda:
            journal.tell("note", f"CUDA could not start in a child process: {cuda.error}")
    except Exception as error:
        _give_up(accelerator, error)


def _give_up(accelerator: str, error: Exception) -> None:
    why = calls.describe(error)
    journal.tell("gap", f"a child process ({sys.executable}) could not load {accelerator}: {why}")


def _leave_fork_server() -> None:
    global _is_fork_server
    if _is_fork_server:
        _is_fork_server = cudf_probe.hold_back = cuml_probe.hold_back = False
        for accelerator in _loaded:
            _start_cuda()
            with flags.warnings_set_aside():
                _connect(accelerator)


def _start_cuda() -> None:
    settings = config.current
    # A choice that the script made for this process stands, and so does an earlier turn.
    if settings.spread and os.environ.get("CUDA_VISIBLE_DEVICES") == settings.visible:
        os.environ["CUDA_VISIBLE_DEVICES"] = settings.spread[_take_turn() % len(settings.spread)]
    cuda.start()


def _take_turn() -> int:
    """The lowest number that no other worker has taken."""
    folder = config.current.folder
    for turn in itertools.count() if folder else ():
        try:
            os.mkdir(f"{folder}/turn-{turn}", 0o700)
        except FileExistsError:
            continue
        except OSError:
            break
        return turn
    return os.getpid()
