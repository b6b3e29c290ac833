"""Decides where a call runs. It is pure: it reads only its arguments, and records nothing."""

from typing import Any, NamedTuple


class Mode(NamedTuple):
    """What holds for every call of a process."""

    is_fork_server: bool = False


class Request(NamedTuple):
    """A call that is about to be made."""

    accelerator: str
    #: Its name in the report, or None for a call that the report leaves out.
    function: str | None
    #: A method's object comes first.
    args: tuple[Any, ...]
    kwargs: dict[str, Any]


class Placement(NamedTuple):
    #: Why the call stays on the CPU. With None it is offered to the GPU, and may still fall back.
    cpu_reason: str | None


GPU = Placement(None)


def place(request: Request, mode: Mode) -> Placement:
    if mode.is_fork_server:
        # CUDA does not survive a fork, so one GPU call here would cost every worker its GPU.
        return Placement("a fork server leaves CUDA to its children")
    return GPU


def has_rules(mode: Mode) -> bool:
    """Whether `place` can ever answer "CPU" in this mode. If not, no call pays for asking it."""
    return mode.is_fork_server
