"""The form of a guard."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ..request import Request


def always(call: Request, result: Any) -> bool:
    """The `is_wrong` of a guard that keeps no result of the GPU's. A forecast can tell that in advance."""
    return True


class Guard(NamedTuple):
    """One way in which a call is known to answer differently on the GPU.

    With none of `prepare`, `mend` and `is_wrong`, a call that it applies to runs on the CPU. The last two
    are for calls that change nothing, since a call whose result they cannot save is made again on the CPU.
    """

    #: The names of its functions, apart by spaces. `{a,b}` stands for each in turn, and `*` for all.
    functions: str
    #: What the GPU does otherwise. The report gives it as the reason.
    why: str
    #: A case that shows the difference, over the data in `tests/answers/data.py`.
    example: str
    #: Whether it applies to a call.
    when: Callable[[Request], object] = lambda call: True
    #: For an estimator, gives the first argument in a form that the GPU treats rightly.
    prepare: Callable[[Any], Any] | None = None
    #: Puts the GPU's result right. The call stays a GPU call.
    mend: Callable[[Request, Any], Any] | None = None
    #: Whether the GPU's result, after any mending, is to be thrown away.
    is_wrong: Callable[[Request, Any], object] | None = None
    #: Gives the CPU's answer for data that lies on the GPU, without fetching all of it.
    shortcut: Callable[[Request], Any] | None = None
    #: The first release of RAPIDS that does not need it. A GPU test fails once the example stops differing.
    mended_in: tuple[int, int] | None = None
