"""A call that is about to be made, as the rules of placement see it."""

from __future__ import annotations

import functools
import inspect
import itertools
import linecache
from typing import Any, NamedTuple

from .work import Work


class Request(NamedTuple):
    """Its objects are no proxies. Each is pandas's or the GPU's own, wherever its data lies now."""

    #: The name that guards go by, such as "Series.clip", "GroupBy.sum", "loc.__getitem__" or "read_csv".
    function: str
    #: The object whose method or attribute it is.
    subject: Any = None
    args: tuple[Any, ...] = ()
    kwargs: dict[str, Any] = {}  # noqa: RUF012
    #: The CPU's function, whose signature names the arguments.
    callee: Any = None
    #: Where the subject only leads to data, as `frame.groupby(…)` does, the call that made it.
    parent: Request | None = None
    #: Whether a library makes the call, and not the user's code.
    is_by_library: bool = False
    #: The file of the code that makes it.
    file: str | None = None
    #: For an estimator whose fit is on the GPU, the object there that has its fitted attributes.
    fitted: Any = None
    #: Why an earlier call kept the subject on the CPU, if one did.
    kept_because: str | None = None
    #: In a forecast, whether its frames would lie on the GPU by now.
    is_assumed_on_gpu: bool = False
    #: Its size, where only its adapter can tell that.
    work: Work | None = None

    @property
    def method(self) -> str:
        return self.function.rpartition(".")[2]

    @property
    def data(self) -> Any:
        """The frame, column, index or estimator that the call works on."""
        return self.subject if self.parent is None else self.parent.data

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

    def source(self) -> str:
        return "".join(linecache.getlines(self.file)) if self.file else ""


#: How far into a container the rules look. It keeps their cost the same at any size.
ITEMS_SEEN = 50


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
