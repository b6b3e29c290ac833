"""A call that an entry has intercepted, and what became of it."""

from __future__ import annotations

import copy
import functools
import inspect
import itertools
from collections.abc import Callable
from typing import Any, NamedTuple

from .base.hooks import Arguments

# Where a call ran. The journal has these words.
GPU = "gpu"
#: The GPU could not do it, so the CPU did.
FALLBACK = "cpu"
#: accelrun chose the CPU.
KEPT = "kept"
#: No route is there for it.
NOT_ACCELERATED = "cpu_only"

NAMES_THE_CPU = "the script asks for the CPU"
#: The report knows these words: a kept call's whole reason, and the start of any reason's last sentence.
REWRITTEN_FOR_THE_CPU, NOT_REWRITTEN = "accelrun rewrote it for the CPU", "It was not rewritten, since"
#: How far into a container guards and costs look. It keeps their own cost the same at any size.
ITEMS_SEEN = 50


class Outcome(NamedTuple):
    result: Any
    side: str
    #: Why it ran on the CPU.
    reason: str | None


class Request:
    """`subject`, `args` and `kwargs` are no proxies. Each is the library's own object, or the GPU's."""

    #: The accelerator whose routes may take the call. With none, the call is only timed.
    accelerator: str | None = None
    #: The package whose code makes the call on the CPU. None for the user's own code.
    library: str | None = None
    #: For a call that is only timed, the package of its object. None for the user's own estimator.
    package: str | None = None
    #: The function's name in upstream's tables. A call that has none is not counted.
    reported: str | None = None
    #: The function as users type it, where that is another name.
    typed: str | None = None
    #: Whether it is a call on a frame, such as `apply`, and not a model's or a query's.
    is_frame_call = False
    #: Whether the user made its object. The call is then the user's, even where a library makes it.
    is_users_object = False
    #: Whether a library makes this call on a frame. `dispatch` finds that out.
    is_by_library = False
    #: Whether the script has itself chosen the GPU, which then stands.
    names_gpu = False
    #: Why no route may take it: the script asks for the CPU, or its object was made there on purpose.
    kept_because: str | None = None
    #: For a model that was fitted on the CPU, the side and the reason of a call that therefore stays there.
    fitted_on_cpu: tuple[str, str | None] | None = None
    #: Whether it is counted only if a route rewrites it.
    counts_only_if_rewritten = False
    #: In a forecast, whether its frames would lie on the GPU by now.
    is_assumed_on_gpu = False

    def __init__(
        self,
        function: str,
        subject: Any = None,
        args: tuple[Any, ...] = (),
        kwargs: dict[str, Any] | None = None,
        callee: Any = None,
        parent: Request | None = None,
    ) -> None:
        #: The name that routes and guards go by, such as "Series.clip", "loc.__getitem__" or "read_csv".
        self.function = function
        #: The object whose method or attribute it is.
        self.subject = subject
        self.args, self.kwargs = args, kwargs or {}
        #: The library's own function, whose signature names the arguments.
        self.callee = callee
        #: Where the subject only leads to data, as `frame.groupby(…)` does, the call that made it.
        self.parent = parent
        #: What each route has found out about the call, so that it is worked out once.
        self.noted: dict[object, Any] = {}

    @functools.cached_property
    def given(self) -> Arguments:
        """The arguments as the script gave them, proxies and all."""
        return Arguments(self.args, self.kwargs)

    @property
    def as_written(self) -> Callable[[], Any]:
        """Makes the call as plain Python would. A `partial` puts no frame in the way of a warning's line."""
        own = () if self.subject is None else (self.subject,)
        return functools.partial(self.callee, *own, *self.given.args, **self.given.kwargs)

    def is_worth_counting(self, side: str | None, result: Any) -> bool:
        """`side` is None for a call that raised."""
        return True

    def remember(self, outcome: Outcome) -> None:
        """Note what later calls have to know of an object that this call has made or fitted."""

    def expect_more(self, again: Any) -> None:
        """Its line is in a loop, and stays on the CPU. `again` can count its further calls."""

    @property
    def method(self) -> str:
        return self.function.rpartition(".")[2]

    @property
    def data(self) -> Any:
        """The frame, column, index or estimator that the call works on."""
        return self.subject if self.parent is None else self.parent.data

    @property
    def first_name(self) -> str:
        return next(iter(_parameters(self.callee)), "")

    @property
    def first(self) -> Any:
        """The first argument, whether it was passed by position or by name."""
        return self.args[0] if self.args else self.arg(self.first_name)

    def with_first(self, change: Callable[[Any], Any]) -> Request:
        """The same call, with a change made to its first argument."""
        changed, (args, kwargs) = copy.copy(self), self.given
        if args:
            changed.given = Arguments((change(args[0]), *args[1:]), kwargs)
        else:
            changed.given = Arguments((), {**kwargs, self.first_name: change(kwargs[self.first_name])})
        return changed

    def arg(self, name: str) -> Any:
        """An argument, however it was passed, or else its default."""
        if name in self.kwargs:
            return self.kwargs[name]
        position, default = _parameters(self.callee).get(name, (None, None))
        return self.args[position] if position is not None and position < len(self.args) else default

    def differs_from_default(self, name: str) -> bool:
        default, value = _parameters(self.callee).get(name, (None, None))[1], self.arg(name)
        return value is not default and (type(value) is not type(default) or value != default)

    def earlier(self, method: str) -> Request | None:
        """The call of this method among those that led here."""
        parent = self.parent
        return parent if parent is None or parent.method == method else parent.earlier(method)

    def operands(self) -> list[Any]:
        """All that the call is given, with the first items of each list, tuple and dict."""
        if self.parent is not None:
            found = self.parent.operands()
        else:
            found = [] if self.subject is None else [self.subject]
        for value in (*self.args, *self.kwargs.values()):
            found.append(value)
            if type(value) is list or type(value) is tuple:
                found += value[:ITEMS_SEEN]
            elif type(value) is dict:
                found += itertools.islice(value.values(), ITEMS_SEEN)
        return found


@functools.cache
def _parameters(callee: Any) -> dict[str, tuple[int | None, Any]]:
    """The position and the default of each parameter but `self`. A default of "none given" is None."""
    try:
        parameters = [each for each in inspect.signature(callee).parameters.values() if each.name != "self"]
    except (TypeError, ValueError):
        return {}
    return {
        each.name: (
            position if each.kind <= each.POSITIONAL_OR_KEYWORD else None,
            None if each.default is each.empty or repr(each.default) == "<no_default>" else each.default,
        )
        for position, each in enumerate(parameters)
    }
