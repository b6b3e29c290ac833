"""Hands XGBoost the real frame behind a proxy. Given the proxy, it would always move the data to the GPU."""

import contextlib
from collections.abc import Iterator
from typing import Any

from ... import accelerators
from ...hooks import Function, Instead, hook, patch
from ...placement.guards.traits import on_host

#: An `eval_set` holds its frames so deep.
LEVELS = 2


def attach(library: Any) -> None:
    for name in filter(vars(library).__contains__, ("DMatrix", "QuantileDMatrix")):
        cls = getattr(library, name)
        patch(cls, "__init__", _Matrix(cls.__init__).begin)


def call(function: Function, args: tuple[Any, ...], kwargs: dict[str, Any], fetches: bool) -> Any:
    """With `fetches`, data that lies on the GPU is copied to the host. Without, a table stays where it is.

    A single column always comes to the host, since XGBoost takes no labels of truth values from the GPU.
    """
    real: dict[int, Any] = {}

    def unwrap(value: Any, levels: int = LEVELS + 1) -> Any:
        if type(value) in (list, tuple) and levels and len(value) <= 100:
            return type(value)(unwrap(item, levels - 1) for item in value)
        if (bare := accelerators.bare(value)) is value:
            return value
        # XGBoost knows the training data in an `eval_set` by its identity.
        if id(value) not in real:
            real[id(value)] = on_host(bare) if fetches or getattr(bare, "ndim", 2) == 1 else bare
        return real[id(value)]

    bare_args, bare_kwargs = unwrap(args), {name: unwrap(value) for name, value in kwargs.items()}
    if not real:
        return function(*args, **kwargs)
    with _real_libraries():
        return function(*bare_args, **bare_kwargs)


@contextlib.contextmanager
def _real_libraries() -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        for adapter in accelerators.chosen():
            stack.enter_context(adapter.set_aside())
        yield


class _Matrix:
    def __init__(self, plain: Function) -> None:
        self.plain = plain

    @hook
    def begin(self, /, *args: Any, **kwargs: Any) -> Instead | None:
        if all(accelerators.bare(value) is value for value in (*args, *kwargs.values())):
            return None
        return Instead(lambda *args, **kwargs: call(self.plain, args, kwargs, fetches=False))
