"""Decides where a call runs. It changes nothing, and records nothing."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from ..hooks import is_from_signal_handler
from . import costs, fastest, guards
from .costs import Machine as Machine
from .fastest import History as History
from .guards.row import Guard
from .request import Request as Request

#: Below these sizes, the GPU has nothing to offer a library's call.
LARGE_ROWS, LARGE_FILE_BYTES = 100_000, 5_000_000


class Mode(NamedTuple):
    """What holds for every call of one accelerator in a process."""

    #: The library that the accelerator stands in for, which names a table of guards.
    library: str
    #: The accelerator's release, as in (26, 10).
    release: tuple[int, ...] = ()
    is_stock: bool = False
    is_fork_server: bool = False
    is_fastest: bool = False
    machine: Machine = Machine()


class Placement(NamedTuple):
    #: Why the call stays on the CPU. With None it is offered to the GPU, and may still fall back.
    cpu_reason: str | None = None
    #: For the CPU, the guard that kept it there. For the GPU, the guards that have a part in it.
    guards: Sequence[Guard] = ()
    #: Under `--fastest`, the history that the next call is to be placed with, where that has changed.
    history: History | None = None
    #: Whether it was meant for the GPU, which could not be started.
    is_for_want_of_a_gpu: bool = False


GPU = Placement()


def place(request: Request, mode: Mode, history: History = History()) -> Placement:  # noqa: B008
    if mode.is_fork_server:
        # CUDA does not survive a fork, so one GPU call here would cost every worker its GPU.
        return Placement("a fork server leaves CUDA to its children")
    if mode.is_stock:
        return GPU
    if request.kept_because is not None:
        return Placement(request.kept_because)
    if mode.is_fastest:
        reason, history = fastest.choose(request, mode.library, mode.machine, history)
        if reason is not None:
            return Placement(reason, (), history)
        guarded = _guarded(request, mode)
        return guarded if guarded.cpu_reason else guarded._replace(history=history)
    if request.is_by_library and not any(map(_is_large, request.operands())):
        return Placement("a library makes this call, on small data")
    return _guarded(request, mode)


def estimate(request: Request, mode: Mode) -> tuple[float, bool] | None:
    """The seconds that a call would take on the CPU, and whether the GPU is faster, if that is known."""
    work = fastest.work(request, mode.library)
    if work is None or work.curve == "nothing":
        return work and (0.0, False)
    seconds = costs.on_cpu(work, mode.machine)
    return seconds, seconds > costs.on_gpu(work, mode.machine)


def _guarded(request: Request, mode: Mode) -> Placement:
    later = []
    for guard in guards.of(mode.library, mode.release, request.function):
        try:
            if not guard.when(request):
                continue
        except Exception as error:
            if is_from_signal_handler(error):
                raise
            # The arguments are odd, or the user's mistake. The CPU's answer to either is the right one.
            return Placement("its arguments are unusual, so the GPU's answer can't be relied on")
        if not (guard.prepare or guard.mend or guard.is_wrong):
            return Placement(guard.why, (guard,))
        later.append(guard)
    return Placement(None, later) if later else GPU


def _is_large(value: object) -> bool:
    if isinstance(value, (str, os.PathLike)):
        return os.path.isfile(value) and os.path.getsize(value) >= LARGE_FILE_BYTES
    if type(value) in (list, tuple) or (hasattr(type(value), "shape") and getattr(value, "ndim", 0) > 0):
        return len(value) >= LARGE_ROWS  # type: ignore[arg-type]
    return False
