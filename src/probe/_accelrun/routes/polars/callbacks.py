"""The user's functions that Polars calls as it plans a query, such as that of `pipe_with_schema`.

One call can have its query planned several times: for its size, for the GPU, and for the CPU. The functions
run during the first, and their answers serve again in the others.
"""

import collections
import contextlib
import functools
import importlib
import operator
import threading
from collections.abc import Callable, Iterator
from typing import Any

from ...base.hooks import Arguments, around, hook

#: Each function that takes such a function: its module, its class, its name, and the parameter.
_TAKERS = (
    ("lazyframe.frame", "LazyFrame", "pipe_with_schema", "function"),
    ("expr.name", "ExprNameNameSpace", "map", "function"),
    ("expr.name", "ExprNameNameSpace", "map_fields", "function"),
    ("expr.array", "ExprArrayNameSpace", "to_struct", "fields"),
    ("lazyframe.frame", "LazyFrame", "_scan_python_function", "schema"),
)
_local = threading.local()


class Answers:
    """What the functions have returned or raised during one call, in order, for each set of arguments."""

    def __init__(self) -> None:
        self._endings: dict[object, list[tuple[Any, Exception | None]]] = collections.defaultdict(list)
        self._asked: collections.Counter[object] = collections.Counter()

    @contextlib.contextmanager
    def planning(self) -> Iterator[None]:
        self._asked.clear()
        outer, _local.answers = getattr(_local, "answers", None), self
        try:
            yield
        finally:
            _local.answers = outer

    def of(self, function: Callable[..., Any], args: tuple[Any, ...]) -> Any:
        key = id(function), *(each for each in args if isinstance(each, (str, int)))
        endings, turn = self._endings[key], self._asked[key]
        self._asked[key] += 1
        if turn == len(endings):
            try:
                endings.append((function(*args), None))
            except Exception as error:
                endings.append((None, error))
        result, mistake = endings[turn]
        if mistake is not None:
            raise mistake
        return result


class _Remembering:
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def __call__(self, *args: Any) -> Any:
        answers = getattr(_local, "answers", None)
        return self._function(*args) if answers is None else answers.of(self._function, args)

    def __reduce__(self) -> tuple[Any, ...]:
        """A query that is saved holds the user's own function."""
        return operator.getitem, ((self._function,), 0)


def attach(library: Any) -> None:
    for module, cls, name, parameter in _TAKERS:
        owner = getattr(importlib.import_module(f"{library.__name__}.{module}"), cls)
        if member := vars(owner).get(name):
            wrapper = around(getattr(member, "__func__", member), functools.partial(_remember, parameter))
            setattr(owner, name, classmethod(wrapper) if isinstance(member, classmethod) else wrapper)


@hook
def _remember(parameter: str, owner: object, /, *args: Any, **kwargs: Any) -> Arguments | None:
    if args and callable(args[0]):
        return Arguments((owner, _Remembering(args[0]), *args[1:]), kwargs)
    if callable(kwargs.get(parameter)):
        return Arguments((owner, *args), {**kwargs, parameter: _Remembering(kwargs[parameter])})
    return None
