"""A guard is one way in which a route is known to answer otherwise than the CPU."""

import functools
import itertools
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from .request import Request


def always(call: Request, result: Any) -> bool:
    """The `is_wrong` of a guard that keeps no result of the GPU's. A forecast can tell that in advance."""
    return True


class Guard(NamedTuple):
    """With none of `prepare`, `mend` and `is_wrong`, a call that the guard applies to leaves the route.

    So does a call for which one of them raises. It is then made again, so only a call that can be repeated
    may have a `mend` or an `is_wrong`.
    """

    #: The names of its functions, as `is_among` reads them.
    functions: str
    #: What the GPU does otherwise. The report gives it as the reason, with what `when` found for any `{}`.
    why: str
    #: A case that shows the difference, over the data in `tests/answers/data.py`. Empty if no case can.
    example: str
    #: Whether it applies to a call.
    when: Callable[[Request], object] = lambda call: True
    #: Gives the first argument in a form that the GPU treats rightly.
    prepare: Callable[[Any], Any] | None = None
    #: Puts the GPU's result right. The call stays a GPU call.
    mend: Callable[[Request, Any], Any] | None = None
    #: Whether the GPU's result, after any mending, is to be thrown away.
    is_wrong: Callable[[Request, Any], object] | None = None
    #: Gives the CPU's answer without fetching all of the data, or else `NotImplemented`.
    shortcut: Callable[[Request], Any] | None = None
    #: The first release of RAPIDS that does not need it. A GPU test fails once the example stops differing.
    mended_in: tuple[int, int] | None = None

    @property
    def keeps_on_cpu(self) -> bool:
        return not (self.prepare or self.mend or self.is_wrong)

    def is_needed_in(self, release: tuple[int, ...]) -> bool:
        return self.mended_in is None or release < self.mended_in


def is_among(function: str, functions: str) -> bool:
    """`functions` are names with spaces between them. `{a,b}` stands for each in turn, and `*` for all."""
    return not spelt_out(functions).isdisjoint((function, "*", f"{function.partition('.')[0]}.*"))


@functools.cache
def spelt_out(functions: str) -> set[str]:
    return {
        "".join(choice)
        for word in functions.split()
        for choice in itertools.product(*(part.split(",") for part in re.split(r"[{}]", word)))
    }
