"""What every adapter has to do, and the part of that which they share."""

import contextlib
import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any

from .. import imports, placement
from ..guard import hook, protected
from ..record import journal
from ..runtime import config


class _Innermost(threading.local):
    #: Where this thread's innermost open call was placed.
    placed = placement.GPU


class BaseAdapter(ABC):
    #: The module of upstream's that every call goes through.
    proxy_module: str
    #: The variables that upstream reads as it loads, and never again.
    early_variables: tuple[str, ...] = ()

    def __init__(self, row: config.Row) -> None:
        self.row = row
        #: Why the probe cannot see this accelerator's calls, or None once it can.
        self._problem: str | None = "its hooks were not found"
        self._innermost = _Innermost()

    @abstractmethod
    def prepare(self) -> None:
        """Before upstream is imported, arrange for it to follow the run's settings."""

    @abstractmethod
    def load(self) -> None:
        """Import upstream and redirect its library. CUDA is not started, so the process can still fork."""

    @abstractmethod
    def connect(self) -> None:
        """Start CUDA, and let upstream set up its memory."""

    @abstractmethod
    def place_calls(self, proxies: Any) -> None:
        """Patch `proxy_module` to `ask` about each call, and to obey the answer."""

    @abstractmethod
    def record_calls(self, proxies: Any) -> None:
        """Patch `proxy_module` to count each call. It raises if upstream's private names have changed."""

    @abstractmethod
    def profile(self) -> contextlib.AbstractContextManager[Callable[[], object]]:
        """Run upstream's own profiler over a block. It gives the function that then prints the table."""

    def silence_launcher(self) -> None:  # noqa: B027
        """Keep the table of a launcher that was given `--profile` out of the script's output."""

    def watch_calls(self, mode: Callable[[], placement.Mode]) -> None:
        self._mode = mode
        imports.after(self.proxy_module, protected(self._attach))

    @hook
    def _attach(self, proxies: Any) -> None:
        if placement.has_rules(self._mode()):
            self.place_calls(proxies)
        if config.current.profile:
            try:
                self.record_calls(proxies)
                self._problem = None
            except (AttributeError, TypeError) as error:
                self._problem = journal.describe(error)

    def report_if_unseen(self, where: str = "") -> bool:
        """Mark the report incomplete, if calls are to be recorded and this accelerator's cannot be."""
        is_unseen = config.current.profile and self._problem is not None
        if is_unseen:
            journal.tell("gap", f"the probe could not attach to {self.row.name}{where} ({self._problem})")
        return is_unseen

    def ask(self, function: str | None, args: tuple[Any, ...], kwargs: dict[str, Any]) -> placement.Placement:
        """Place a call that begins. Returns the enclosing call's placement, for `leave` to restore."""
        outer, request = self._innermost.placed, placement.Request(self.row.name, function, args, kwargs)
        self._innermost.placed = placement.place(request, self._mode())
        return outer

    @hook
    def leave(self, outer: placement.Placement, _result: object, _error: object) -> None:
        self._innermost.placed = outer

    def cpu_reason(self) -> str | None:
        return self._innermost.placed.cpu_reason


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
