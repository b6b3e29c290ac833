"""Hands XGBoost the real frame behind a proxy. Given the proxy, it would always move the data to the GPU."""

import functools
from typing import Any

from ... import accelerator
from ...base.hooks import Function, Instead, hook, patch
from ..real_frames import with_real_frames


def attach(library: Any) -> None:
    for name in filter(vars(library).__contains__, ("DMatrix", "QuantileDMatrix")):
        cls = getattr(library, name)
        patch(cls, "__init__", functools.partial(_make_matrix, cls.__init__))


@hook
def _make_matrix(plain: Function, /, *args: Any, **kwargs: Any) -> Instead | None:
    if all(accelerator.bare(value) is value for value in (*args, *kwargs.values())):
        return None
    make = with_real_frames(functools.partial(plain, *args, **kwargs), fetches=False)
    return Instead(lambda *_, **__: make())
