"""For a library that has a switch for the GPU. The adapter sets it for one call, and then sets it back."""

import functools
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any, NamedTuple

from .. import imports, verify
from ..hooks import Function, Instead, around, hook, is_from_signal_handler, protected
from ..placement import Request
from ..placement.work import Work
from ..record import calls, journal, sites
from ..record.ownership import LIBRARY, USER
from ..runtime import config, cuda
from ..verify.differences import Difference
from .base import BaseAdapter
from .forecaster import Forecaster, Foreseen

NAMES_THE_CPU = "the script asks for the CPU"
#: The outcome of a call, as `calls.Key` has it, and its reason.
Outcome = tuple[str, str | None]


class UncheckedError(Exception):
    """Says why a call can't be verified."""


class Job(ABC):
    """One call of the library's. `plain` is the library's own function, which takes `args` and `kwargs`."""

    #: The call's name in the report.
    function: str
    #: Whether the script has itself chosen the GPU, which then stands.
    names_gpu = False
    #: Why it has to stay on the CPU, though the GPU might take it.
    kept_because: str | None = None
    #: Why it is bound to fall back.
    obstacle: str | None = None
    #: Whether its object is the user's, even where a library makes the call.
    is_users = False

    def __init__(self, plain: Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self.plain, self.args, self.kwargs = plain, args, kwargs

    @abstractmethod
    def work(self) -> Work | None:
        """Its size, where that can be told."""

    def as_written(self) -> Any:
        return self.plain(*self.args, **self.kwargs)

    @abstractmethod
    def on_gpu(self) -> Any:
        """Make the call with the switch set. Whatever its ending, the user's objects are left as theirs."""

    @abstractmethod
    def fallback(self) -> str | None:
        """After a call for the GPU has ended in any way: why the library did not use it, if it did not."""

    def describe(self, error: Exception) -> str:
        """For an exception from the GPU's side."""
        return journal.describe(error)

    def foreseen_fallback(self) -> str | None:
        """For a forecast: what the library would find to stand in the way."""
        return None

    @abstractmethod
    def compare(self, result: Any) -> Difference | None:
        """Work the call out on the CPU too. It may raise `UncheckedError`."""


#: Makes the job for a call from the arguments of `Job`, or gives None for a call that is to be left alone.
Describe = Callable[[Function, tuple[Any, ...], dict[str, Any]], Job | None]


class SwitchAdapter(BaseAdapter):
    starts_late = True
    forecaster: Forecaster | None = None

    @abstractmethod
    def functions(self, library: Any) -> Iterator[tuple[Any, str, Describe]]:
        """The functions that can use the GPU, each by its class or module and its name."""

    def watch_calls(self, is_fork_server: Callable[[], bool]) -> None:
        self.placer.ask(is_fork_server, starts_late=True)
        imports.after(self.row.imports[0], protected(self._attach))

    def forecast(self) -> None:
        self.forecaster = Forecaster(self.row)
        self.watch_calls(bool)

    @hook
    def _attach(self, library: Any) -> None:
        for owner, name, describe in self.functions(library):
            plain = getattr(owner, name)
            switch = _Switch(self, plain, describe)
            imports.replace(owner, name, around(plain, switch.begin, switch.end, encloses=True))


class _Begun(NamedTuple):
    job: Job
    call: calls.Call
    site: sites.Site
    outer_library: str | None
    foreseen: Foreseen | None


class _Switch:
    def __init__(self, adapter: SwitchAdapter, plain: Function, describe: Describe) -> None:
        self.adapter, self.plain, self.describe = adapter, plain, describe
        self.name, self.library = adapter.row.name, adapter.row.imports[0]

    @hook
    def begin(self, /, *args: Any, **kwargs: Any) -> Instead | None:
        thread = calls.local.thread
        if thread.inside == self.library or thread.is_verifying:
            return None
        if (job := self.describe(self.plain, args, kwargs)) is None:
            return None
        request = Request(job.function, kept_because=job.kept_because, work=_size(job))
        site = sites.of_caller(is_model=True)
        obstacle = config.current.obstacles.get(self.name) or job.obstacle
        forecaster, foreseen = self.adapter.forecaster, None
        if forecaster is not None:
            refusal = None if job.kept_because else obstacle or job.foreseen_fallback()
            foreseen = forecaster.foresee(request, refusal)
        call = calls.Call(job.function)
        try:
            make = job.as_written if forecaster else self._place(job, request, obstacle)
        except BaseException:
            call.close()
            raise
        outer_library, thread.inside = thread.inside, self.library
        return Instead(lambda *args, **kwargs: make(), _Begun(job, call, site, outer_library, foreseen))

    def _place(self, job: Job, request: Request, obstacle: str | None) -> Callable[[], Any]:
        placer = self.adapter.placer
        outcome: Outcome = ("gpu", None)
        if job.names_gpu:
            placer.start_for_the_script()
        elif job.kept_because:
            outcome = "kept", job.kept_because
        elif obstacle:
            outcome = "cpu", obstacle
        elif cuda.is_lost_to_fork():
            outcome = "cpu", cuda.FORKED
        elif (placed := placer.place(request)).cpu_reason is not None:
            outcome = "cpu" if placed.is_for_want_of_a_gpu else "kept", placed.cpu_reason
        calls.mark(*outcome)
        return (
            functools.partial(_with_rescue, job)
            if outcome[0] == "gpu" and not job.names_gpu
            else job.as_written
        )

    @hook
    def end(self, begun: _Begun, result: Any, error: BaseException | None) -> None:
        job, call, site, begun.call.thread.inside, foreseen = begun
        is_recorded = call.close() and config.current.profile
        is_librarys = site.through == LIBRARY and not job.is_users
        origin = "nested" if site.is_nested else "library" if is_librarys else "user"
        if error is not None:
            call.outcome, call.reason = "failed", journal.describe(error)
        elif call.outcome == "gpu" and (why := job.fallback()):
            call.outcome, call.reason = "cpu", config.current.obstacles.get(self.name) or why
        if is_recorded and foreseen and self.adapter.forecaster and error is None:
            self.adapter.forecaster.count(call, foreseen, site, origin)
        elif is_recorded:
            call.count(self.name, site, origin)
        if config.current.verify and call.outcome == "gpu" and origin == "user":
            _verify(job, site, result)


def _size(job: Job) -> Work | None:
    try:
        return job.work()
    except Exception as error:
        if is_from_signal_handler(error):
            raise
        # The arguments are odd, or the user's mistake.
        return None


def _with_rescue(job: Job) -> Any:
    """If the mistake is the script's, the CPU raises it again, in the library's own words."""
    try:
        return job.on_gpu()
    except Exception as error:
        frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
        if is_from_signal_handler(error) or any(map(_is_users, frames)):
            raise
        why = job.fallback()
        if why is None and config.current.stock:
            raise
        calls.mark("cpu", why or f"the GPU raised {job.describe(error)}")
    return job.as_written()


def _is_users(frame: FrameType) -> bool:
    """Compiled libraries name their frames by a relative path, which looks like that of a user's file."""
    is_plain = frame.f_code.co_filename.endswith(".py") and sites.kind_of(frame) == USER
    return is_plain or frame.f_globals.get("__name__") == "__main__"


def _verify(job: Job, site: sites.Site, result: Any) -> None:
    try:
        with verify.unnoticed():
            found = job.compare(result)
    except UncheckedError as why:
        return verify.note_unchecked(job.function, site, str(why))
    except Exception as fault:
        if is_from_signal_handler(fault):
            raise
        return verify.note_unchecked(job.function, site, f"comparing failed ({journal.describe(fault)})")
    if found is not None:
        verify.note_difference(job.function, site, found)
    verify.note_checked()
