"""One row of `accelerators.toml` in this process: how its library is watched, and how it is started."""

import contextlib
import functools
import gc
import importlib
import os
import sys
import threading
from collections.abc import Iterator
from typing import Any

from . import imports
from .base import config, cuda, interruptions, journal, messages, quiet, spread
from .base.hooks import Arguments
from .base.traits import major_and_minor
from .record import calls, gpu_memory

NO_GPU = "the GPU could not be started"
#: With more objects than this frozen, a part of RAPIDS was loaded before the script, and stays frozen.
MOST_TO_THAW = 200_000

_starting = threading.RLock()


class Accelerator:
    """Each folder of `routes` has a subclass named `Adapter`. `start.py` calls what the run needs of it."""

    #: Whether upstream puts proxies in place of the library's classes. Such accelerators load before the
    #: script does, and share one pool of GPU memory. The others load at their first GPU call.
    has_proxies = False
    #: The variables that upstream reads as it loads, and never again.
    early_variables: tuple[str, ...] = ()

    def __init__(self, row: config.Row) -> None:
        self.row, self.library = row, row.imports[0]
        self.is_loaded = False
        #: Whether the library's own functions are watched. Upstream's proxies must not replace them then.
        self.is_watching = False
        self._has_started = False
        #: Why it could not be started.
        self._obstacle: str | None = None

    @property
    def known_release(self) -> str | None:
        """The release of RAPIDS that a forecast's knowledge of upstream is from."""
        return None

    def add_routes(self, corrects: bool) -> None:
        """Without `corrects`, they leave upstream as it comes."""
        raise NotImplementedError

    def watch_library(self) -> None:
        """Send the calls of the library's own functions to `dispatch`."""
        self.is_watching = True
        imports.after(self.library, self.wrap_functions)

    def wrap_functions(self, library: Any) -> None:
        """A hook that does so once the library is loaded."""
        raise NotImplementedError

    def patch_upstream(self) -> None:
        """Arrange for upstream, once it is imported, to follow the run's settings and to use `dispatch`."""

    def import_upstream(self) -> None:
        """CUDA is not started, so that the process can still fork."""

    def set_up_memory(self) -> None:
        """CUDA has started by now."""

    def give_back_memory(self) -> None:
        """Between a live kernel's cells: let go of the GPU's memory that holds no data."""

    def bare(self, value: Any) -> Any:
        """The data behind one of this accelerator's proxies. Any other value passes through."""
        return value

    def host_copy(self, value: Any) -> Any:
        """A copy for the CPU of one of this accelerator's objects. Any other value passes through."""
        return value

    def set_aside(self) -> contextlib.AbstractContextManager[object]:
        """Within this block, importing the library gives the real one."""
        return contextlib.nullcontext()

    def silence_launcher(self) -> None:
        """Keep the table of a launcher that was given `--profile` out of the script's output."""

    def release(self) -> tuple[int, ...]:
        """As in (26, 10)."""
        installed = getattr(sys.modules.get(self.row.package or ""), "__version__", None)
        version = config.current.release or installed or self.known_release or ""
        return major_and_minor(str(version))

    def load(self) -> None:
        if not self.is_loaded:
            with quiet.warnings_set_aside(), _cuda_left_alone():
                self.import_upstream()
            self.is_loaded = True

    def start(self) -> str | None:
        """Load it, start CUDA and set up memory, once. Returns why it can't be used, if it can't."""
        if not self._has_started:
            # Another thread may be in the middle of it. If the script interrupts it, it is tried again.
            with _starting:
                if not self._has_started:
                    self._obstacle = self._start()
                    self._has_started = True
        return cuda.FORKED if cuda.is_lost_to_fork() else self._obstacle

    def take_as_started(self) -> None:
        """For one that upstream's launcher has started."""
        self.is_loaded = self._has_started = True
        gpu_memory.begin()

    def _start(self) -> str | None:
        if self.row.name in config.current.left_off or cuda.is_lost_to_fork():
            return NO_GPU
        try:
            with calls.starting_up(), collector_held():
                start_cuda()
                self.load()
                device = cuda.wait()
                if not cuda.usable():
                    _tell_why_not(device)
                    return NO_GPU if config.current.check_cuda else None
                # The first to set up the memory decides on its kind, and cuDF's pool has to be that.
                for earlier in chosen()[: chosen().index(self)] if self.has_proxies else ():
                    if earlier.has_proxies and earlier.is_loaded:
                        earlier.start()
                with gpu_memory.counted_afterwards(), quiet.warnings_set_aside():
                    self.set_up_memory()
        except Exception as error:
            interruptions.pass_on(error)
            return f"{self.row.name} could not start ({messages.quote(error)})"
        if calls.in_main_process():
            journal.tell("gpu", device.name or "")
        return None


def start_cuda() -> None:
    """It goes on in a thread, while upstream is imported."""
    if not calls.in_main_process():
        spread.choose_gpu()
    cuda.start()


def _tell_why_not(device: cuda.Device) -> None:
    if calls.in_main_process():
        journal.tell("no_cuda", device.error or "")
    elif config.current.check_cuda:
        journal.tell("note", f"CUDA could not start in a child process: {device.error}")


@functools.cache
def chosen() -> list[Accelerator]:
    """The run's accelerators, in loading order."""
    rows = config.current.accelerators
    return [importlib.import_module(f"{__package__}.routes.{row.imports[0]}").Adapter(row) for row in rows]


def bare(value: Any) -> Any:
    """The data behind any accelerator's proxy, wherever it lies. To ask the proxy itself could move it."""
    for accelerator in chosen():
        value = accelerator.bare(value)
    return value


def bare_arguments(given: Arguments) -> Arguments:
    return Arguments(tuple(map(bare, given.args)), {name: bare(each) for name, each in given.kwargs.items()})


def real_libraries() -> contextlib.ExitStack:
    """Until this is closed, importing any accelerated library gives the real one."""
    stack = contextlib.ExitStack()
    for accelerator in chosen():
        stack.enter_context(accelerator.set_aside())
    return stack


@contextlib.contextmanager
def collector_held() -> Iterator[None]:
    """Importing RAPIDS makes a million lasting objects, and collections among them free nothing.

    They can't stay frozen, since the script's own objects would be frozen with them. But freezing and
    thawing moves them to the oldest generation at no cost, which spares them three collections.
    """
    collects = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collects:
            if gc.get_freeze_count() < MOST_TO_THAW:
                gc.freeze()
                gc.unfreeze()
            gc.enable()


@contextlib.contextmanager
def _cuda_left_alone() -> Iterator[None]:
    variable = "RAPIDS_NO_INITIALIZE"
    was_set = variable in os.environ
    os.environ.setdefault(variable, "1")
    try:
        yield
    finally:
        if not was_set:
            del os.environ[variable]
