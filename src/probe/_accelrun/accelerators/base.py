"""What every adapter has to do, and the part of that which they share."""

import contextlib
import functools
import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any

from .. import imports
from ..hooks import hook, protected
from ..record import journal
from ..runtime import config, late_start
from .placer import Placer


class BaseAdapter(ABC):
    #: The module of upstream's that every call goes through.
    proxy_module: str
    #: The variables that upstream reads as it loads, and never again.
    early_variables: tuple[str, ...] = ()

    def __init__(self, row: config.Row) -> None:
        self.row = row
        #: Why the probe cannot see this accelerator's calls, or None once it can.
        self._problem: str | None = "its hooks were not found"
        self.placer = Placer(row, functools.partial(late_start.start, self))

    @abstractmethod
    def prepare(self) -> None:
        """Before upstream is imported, arrange for it to follow the run's settings."""

    @abstractmethod
    def load(self) -> None:
        """Import upstream and redirect its library. CUDA is not started, so the process can still fork."""

    @abstractmethod
    def stand_by(self) -> None:
        """For `--fastest`, do only what can't wait for a call that pays. `load` and `connect` follow then."""

    @abstractmethod
    def forecast(self) -> None:
        """For `--forecast`, watch the library itself through a `Forecaster`. Nothing else is then called."""

    @abstractmethod
    def connect(self) -> None:
        """Start CUDA, and let upstream set up its memory."""

    @abstractmethod
    def place_calls(self, proxies: Any) -> None:
        """Patch `proxy_module` to ask `placer` about each call, and to obey the answer."""

    @abstractmethod
    def keep_answers(self, proxies: Any) -> None:
        """Mend the faults of the proxies themselves, and make saved files plain. `--stock` skips this."""

    @abstractmethod
    def verify_calls(self, proxies: Any) -> None:
        """Patch `proxy_module` to work out each GPU call of the user's on the CPU as well."""

    @abstractmethod
    def host_copy(self, value: Any) -> Any:
        """A copy for the CPU of one of this accelerator's objects. Any other value passes through."""

    def bare(self, value: Any) -> Any:
        """The data behind one of this accelerator's proxies. Any other value passes through."""
        return value

    def set_aside(self) -> contextlib.AbstractContextManager[object]:
        """Within this block, the library that the accelerator stands in for is the real one."""
        return contextlib.nullcontext()

    @abstractmethod
    def record_calls(self, proxies: Any) -> None:
        """Patch `proxy_module` to count each call. It raises if upstream's private names have changed."""

    @abstractmethod
    def profile(self) -> contextlib.AbstractContextManager[Callable[[], object]]:
        """Run upstream's own profiler over a block. It gives the function that then prints the table."""

    def silence_launcher(self) -> None:  # noqa: B027
        """Keep the table of a launcher that was given `--profile` out of the script's output."""

    def watch_calls(self, is_fork_server: Callable[[], bool] = bool) -> None:
        self._is_fork_server = is_fork_server
        self.placer.ask(is_fork_server)
        imports.after(self.proxy_module, protected(self._attach))

    @hook
    def _attach(self, proxies: Any) -> None:
        """Each patch wraps those before it, so a call's time includes its placing and not its verifying."""
        settings = config.current
        steps = {
            self.place_calls: not settings.stock or self._is_fork_server(),
            self.record_calls: settings.profile,
            self.verify_calls: settings.verify,
            self.keep_answers: not settings.stock,
        }
        self._problem = None
        for step in filter(steps.get, steps):
            try:
                step(proxies)
            except (AttributeError, TypeError) as error:
                if step == self.record_calls:
                    self._problem = journal.describe(error)
                else:
                    why = journal.describe(error)
                    journal.tell(
                        "gap", f"the answers of {self.row.name} are not all guarded or verified ({why})"
                    )

    def report_if_unseen(self, where: str = "") -> bool:
        """Mark the report incomplete, if calls are to be recorded and this accelerator's cannot be."""
        is_loaded = not config.current.fastest or self.row.package in sys.modules
        is_wanted = config.current.profile and not config.current.forecast
        is_unseen = is_wanted and is_loaded and self._problem is not None
        if is_unseen:
            journal.tell("gap", f"the probe could not attach to {self.row.name}{where} ({self._problem})")
        return is_unseen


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
