"""Hands a library the real frame behind a proxy. Given the proxy, it would move the data at every step."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from .. import accelerator
from ..base.hooks import unseen
from ..base.traits import on_host
from ..record import calls

#: An `eval_set` holds its frames so deep among a call's arguments.
LEVELS = 3


@contextlib.contextmanager
def rewriting() -> Iterator[None]:
    """For a route's own work on real frames. None of it is counted, and it meets no proxy."""
    with accelerator.real_libraries(), calls.aside("rewriting"):
        yield


def with_real_frames(call: Any, fetches: bool) -> Callable[[], Any]:
    """`call` is a `partial`. With `fetches` its data is copied to the host. Without, tables stay put.

    A single column always comes to the host, since no library takes labels of truth values from the GPU.
    """
    real: dict[int, Any] = {}

    def unwrap(value: Any, levels: int = LEVELS) -> Any:
        if type(value) in (list, tuple) and levels and len(value) <= 100:
            return type(value)(unwrap(item, levels - 1) for item in value)
        if (bare := accelerator.bare(value)) is value:
            return value
        # A library knows the training data in an `eval_set` by its identity.
        if id(value) not in real:
            real[id(value)] = on_host(bare) if fetches or getattr(bare, "ndim", 2) == 1 else bare
        return real[id(value)]

    args, kwargs = unwrap(call.args), {name: unwrap(value) for name, value in call.keywords.items()}

    @unseen
    def with_real_libraries() -> Any:
        with accelerator.real_libraries():
            return call.func(*args, **kwargs)

    return with_real_libraries if real else call
