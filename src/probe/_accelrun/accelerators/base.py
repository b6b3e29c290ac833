"""What every adapter has to do. `proxying.py` and `switching.py` hold the two ways of doing it."""

import contextlib
import functools
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any

from ..record import journal
from ..runtime import config, late_start
from .placer import Placer


class BaseAdapter(ABC):
    #: The variables that upstream reads as it loads, and never again.
    early_variables: tuple[str, ...] = ()
    #: Whether it loads and connects at its first GPU call in every mode, and never before the script.
    starts_late = False

    def __init__(self, row: config.Row) -> None:
        self.row = row
        self.placer = Placer(row, functools.partial(late_start.start, self))

    def prepare(self) -> None:  # noqa: B027
        """Before upstream is imported, arrange for it to follow the run's settings."""

    @abstractmethod
    def watch_calls(self, is_fork_server: Callable[[], bool]) -> None:
        """Arrange for each call to be placed, counted and verified, as the run's settings ask."""

    @abstractmethod
    def load(self) -> None:
        """Import upstream and redirect its library. CUDA is not started, so the process can still fork."""

    def stand_by(self) -> None:  # noqa: B027
        """For `--fastest`, do only what can't wait for a call that pays. `load` and `connect` follow then."""

    @abstractmethod
    def forecast(self) -> None:
        """For `--forecast`, watch the library itself through a `Forecaster`. Nothing else is then called."""

    def connect(self) -> None:  # noqa: B027
        """Start CUDA, and let upstream set up its memory."""

    def host_copy(self, value: Any) -> Any:
        """A copy for the CPU of one of this accelerator's objects. Any other value passes through."""
        return value

    def bare(self, value: Any) -> Any:
        """The data behind one of this accelerator's proxies. Any other value passes through."""
        return value

    def set_aside(self) -> contextlib.AbstractContextManager[object]:
        """Within this block, the library that the accelerator stands in for is the real one."""
        return contextlib.nullcontext()

    def report_if_unseen(self, where: str = "") -> bool:
        """Mark the report incomplete, if calls are to be recorded and this accelerator's cannot be."""
        return False

    def profile(self) -> contextlib.AbstractContextManager[Callable[[], object] | None]:
        """Run upstream's own profiler over a block. It gives the function that then prints the table."""
        return contextlib.nullcontext()

    def silence_launcher(self) -> None:  # noqa: B027
        """Keep the table of a launcher that was given `--profile` out of the script's output."""


@contextlib.contextmanager
def cuda_left_alone() -> Iterator[None]:
    variable = "RAPIDS_NO_INITIALIZE"
    was_set = variable in os.environ
    os.environ.setdefault(variable, "1")
    try:
        yield
    finally:
        if not was_set:
            del os.environ[variable]


@contextlib.contextmanager
def noted_if_missing(subject: str) -> Iterator[None]:
    """A setting that upstream has renamed loses no calls, so it gets a note and not a gap."""
    try:
        yield
    except AttributeError as error:
        journal.tell("note", f"could not reach {subject} ({journal.describe(error)})")
