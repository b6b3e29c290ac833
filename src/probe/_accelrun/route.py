"""A route is one way to get a call's answer, other than the call as written."""

import contextlib
import functools
import importlib
import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from . import verify
from .accelerator import Accelerator
from .base import config, interruptions, messages
from .base.hooks import hook
from .costs import Work, is_measured, start_seconds
from .guards import Guard, is_among
from .record import calls
from .request import Request


class Refused(Exception):
    """`Route.run` raises this, with the reason, when it finds that it can't take the call."""


class Kept(Exception):
    """It raises this instead where the call's answer would differ. That is no fallback."""


class CannotBeRepeated(Exception):
    """It raises this from an error that came after a side effect. The script then gets that error."""


class Rewritten(NamedTuple):
    """A route that rewrites the call returns this."""

    result: Any
    #: In a few words, for the report.
    how: str
    is_on_gpu: bool = False


class AnsweredOnCpu(NamedTuple):
    """`Route.run` returns this when the library has fallen back by itself."""

    result: Any
    reason: str


class Route:
    #: The calls that it is for, as `guards.is_among` reads them.
    functions = "*"
    #: The modules that it uses, each with the private names that it relies on, such as "Proxy._data".
    needs: Mapping[str, str] = {}
    #: Whether a frame that it has taken to the GPU stays there for later calls.
    keeps_data_on_gpu = False
    #: Whether it may call the user's functions. What those raise is then no reason to try again.
    calls_back = False
    #: Whether it can use a model that was fitted on the CPU.
    takes_a_fit_from_the_cpu = False
    #: For a route of accelrun's own that spells the call otherwise, how it most often does so.
    rewrites_as: str | None = None
    #: Without that need, it works wherever the data lies, and is taken if it beats the call as written.
    needs_gpu = True
    #: Whether it is taken only where the costs say that it wins, in every mode.
    has_to_pay = False
    #: Whether a call that it can't take is a fallback. Otherwise the call counts as kept, and fails no gate.
    falls_back = True

    def __init__(self, accelerator: Accelerator) -> None:
        self.accelerator = accelerator
        #: Why it takes no call at all in this process.
        self.off_because: str | None = config.current.obstacles.get(accelerator.row.name)
        if accelerator.row.optional and not self.needs_gpu:
            # What stands in the way of such an accelerator is its engine, which a rewrite does without.
            self.off_because = None
        self._are_needs_checked = False
        self.guards_for = functools.cache(self._guards_for)

    def guards(self) -> Sequence[Guard]:
        """Where several would keep a call on the CPU, the first gives the reason."""
        return ()

    def is_for(self, request: Any) -> bool:
        """False for a form of its functions that it has nothing to do with."""
        return True

    def work(self, request: Any) -> Work | None:
        """The call's size, in the terms of its measured costs."""
        return None

    def start_seconds(self) -> float:
        """What its calls have to win before the first of them is worth sending to the GPU."""
        return start_seconds(self.accelerator.library)

    def may_earn_a_start(self, request: Any) -> bool:
        """False for a kind of call that is never long enough to be worth starting the GPU for."""
        return True

    def refusal(self, request: Any) -> str | None:
        """Why it can't take the call, where that is known without trying."""
        return None

    def cliff(self, request: Any) -> str | None:
        """Why it is far slower at this call than the CPU is, whatever its curve says."""
        return None

    def foreseen_failure(self, request: Any) -> str | None:
        """For a forecast, which does not run the route: what `run` would find to stand in the way."""
        return None

    def run(self, request: Any) -> Any:
        """If it raises, it has to leave the script's objects fit for the next route."""
        raise NotImplementedError

    def refusal_in(self, request: Any, error: Exception) -> str | None:
        """The reason, if `run` raised this to decline the call. None if the GPU has failed."""
        return str(error) if isinstance(error, Refused) else None

    def describe(self, error: Exception) -> str:
        return messages.describe(error)

    def mending(self, request: Any) -> contextlib.AbstractContextManager[Request]:
        """Guards see a result within this block. It gives the call with its data where that lies now."""
        return contextlib.nullcontext(request)

    def deliver(self, request: Any, result: Any) -> Any:
        """Turn a result that has passed the guards into what the script is given."""
        return result

    def twin(self, request: Any) -> verify.Twin | None:
        """For `--verify`, before `run`: the same call for the CPU. None if there is nothing to check."""
        return verify.twin_on_copies(request.as_written)

    def measured_work(self, request: Request) -> Work | None:
        """None where the costs are not known, or the arguments are odd, as for a model that has no fit."""
        if self not in request.noted:
            try:
                work = self.work(request)
            except Exception as error:
                interruptions.pass_on(error)
                work = None
            request.noted[self] = work if work and is_measured(work.curve) else None
        return request.noted[self]  # type: ignore[no-any-return]

    def start(self) -> str | None:
        """Get ready for a call. Returns why that is not possible."""
        obstacle = self.accelerator.start() if self.needs_gpu else None
        if not (obstacle or self._are_needs_checked):
            with calls.starting_up():
                self.check_needs()
        return obstacle or self.off_because

    def check_needs(self) -> None:
        """Turn the route off if a package or a name is missing. A new release may have renamed one."""
        for module, names in self.needs.items():
            try:
                loaded = importlib.import_module(module)
            except Exception as error:
                interruptions.pass_on(error)
                self.off_because = f"`{module}` can't be imported ({messages.quote(error)})"
                break
            if missing := [name for name in names.split() if not _has(loaded, name)]:
                self.off_because = f"this release of `{module}` has no `{missing[0]}`, which accelrun needs"
                break
        self._are_needs_checked = True

    def _guards_for(self, function: str) -> list[Guard]:
        release = self.accelerator.release()
        applying = (guard for guard in self.guards() if is_among(function, guard.functions))
        return [guard for guard in applying if guard.is_needed_in(release)]


def _has(owner: Any, dotted: str) -> bool:
    """A class also counts as having the attributes that it declares or sets for its instances."""
    name, _, rest = dotted.partition(".")
    if hasattr(owner, name):
        return not rest or _has(getattr(owner, name), rest)
    initialiser = getattr(inspect.unwrap(owner.__init__), "__code__", None)
    return name in (*getattr(owner, "__annotations__", ()), *getattr(initialiser, "co_names", ()))


_routes: list[Route] = []


def add(route: Route) -> None:
    _routes.append(route)
    _for_function.cache_clear()


def turn_off(accelerator: Accelerator, reason: str) -> None:
    for route in _routes:
        if route.accelerator is accelerator:
            route.off_because = reason


@functools.cache
def _for_function(accelerator: str | None, function: str) -> list[Route]:
    own = (route for route in _routes if route.accelerator.row.name == accelerator)
    return [route for route in own if is_among(function, route.functions)]


@hook
def for_call(request: Request, seconds: Callable[[Route, Request], float]) -> list[Route]:
    """The routes that are there for a call, with the cheapest first."""
    routes = [
        route for route in _for_function(request.accelerator, request.function) if route.is_for(request)
    ]
    return sorted(routes, key=lambda route: seconds(route, request)) if len(routes) > 1 else routes
