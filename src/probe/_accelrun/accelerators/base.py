"""What every adapter has to do, and the part of that which they share."""

import contextlib
import functools
import os
import re
import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any

from .. import imports, placement
from ..hooks import hook, protected
from ..placement.costs import frames
from ..placement.guards.traits import is_on_gpu
from ..record import calls, journal
from ..runtime import config, cuda, late_start

_starting = threading.RLock()


class BaseAdapter(ABC):
    #: The module of upstream's that every call goes through.
    proxy_module: str
    #: The variables that upstream reads as it loads, and never again.
    early_variables: tuple[str, ...] = ()

    def __init__(self, row: config.Row) -> None:
        self.row = row
        #: Why the probe cannot see this accelerator's calls, or None once it can.
        self._problem: str | None = "its hooks were not found"
        self._history = placement.History()
        self._starts_late = config.current.fastest
        #: Where it starts late, whether the GPU is ready for it. None until it is first wanted.
        self._is_ready: bool | None = None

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
    def connect(self) -> None:
        """Start CUDA, and let upstream set up its memory."""

    @abstractmethod
    def place_calls(self, proxies: Any) -> None:
        """Patch `proxy_module` to ask `place` about each call, and to obey the answer."""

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
        imports.after(self.proxy_module, protected(self._attach))

    def start_late(self, is_fork_server: Callable[[], bool]) -> None:
        """Connect to CUDA only at the first call that is placed on the GPU."""
        self._starts_late, self._is_fork_server = True, is_fork_server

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

    def place(self, request: placement.Request) -> placement.Placement:
        mode = self._mode(self._is_fork_server())
        placed = self.look_out(request) if mode.is_fastest else placement.place(request, mode)
        if placed.cpu_reason is not None:
            return placed
        if self._starts_late and not ((self._is_ready and cuda.usable()) or self._start()):
            return placement.Placement("the GPU could not be started")
        if not mode.is_fastest and (call := calls.local.thread.call):
            call.estimate = placement.estimate(request, mode)
        return placed

    def guard(self, request: placement.Request) -> placement.Placement:
        return placement.place(request, self._mode(self._is_fork_server())._replace(is_fastest=False))

    def look_out(self, request: placement.Request) -> placement.Placement:
        """Place a call by its costs, and tell accelrun what the next run has to know."""
        # Which worker gets which task differs from run to run, so a worker's past may not count.
        is_worker = calls.local.thread.worker
        history = self._history
        if is_worker:
            history = placement.History(bool(self._is_ready) and any(map(is_on_gpu, request.operands())))
        placed = placement.place(request, self._mode(self._is_fork_server()), history)
        if placed.history is not None and not is_worker:
            self._history = placed.history
        if placed.cpu_reason is None:
            journal.tell("wanted", self.row.name)
        elif request.function in frames.HEAVY and (path := frames.input_of(request)):
            journal.note_input(path, frames.bytes_in(path))
        return placed

    def _start(self) -> bool:
        with _starting:
            if self._is_ready is None:
                self._is_ready = False
                self._is_ready = late_start.start(self)
        return self._is_ready and (cuda.usable() or not config.current.check_cuda)

    @functools.cache  # noqa: B019
    def _mode(self, is_fork_server: bool) -> placement.Mode:
        settings = config.current
        # joblib shares the cores out among its workers with this variable.
        limit = os.environ.get("OMP_NUM_THREADS", "")
        cores = min(settings.cores, int(limit)) if limit.isdecimal() else settings.cores
        machine = placement.Machine(cores, settings.gpu_capability, settings.gpu_bytes)
        release = tuple(map(int, re.findall(r"\d+", settings.release or self._version())[:2]))
        return placement.Mode(
            self.row.imports[0], release, settings.stock, is_fork_server, settings.fastest, machine
        )

    def _version(self) -> str:
        return str(getattr(sys.modules.get(self.row.package), "__version__", ""))

    def report_if_unseen(self, where: str = "") -> bool:
        """Mark the report incomplete, if calls are to be recorded and this accelerator's cannot be."""
        is_loaded = not config.current.fastest or self.row.package in sys.modules
        is_unseen = config.current.profile and is_loaded and self._problem is not None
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
