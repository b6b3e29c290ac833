"""A forked child has no GPU, so the frames and models that it inherits are brought to the CPU first."""

import contextlib
import gc
import itertools
import os
import threading
from collections.abc import Callable, Iterator
from typing import Any

from ..base import cuda, interruptions
from ..base.hooks import hook

#: Gives a proxy its data on the CPU, and returns what the proxy still holds on the GPU.
Fetch = Callable[[Any], object]

_fetchers: dict[type, Fetch] = {}
#: A child never lets go of these, because to free GPU memory is a call of CUDA's too.
_still_on_gpu: list[object] = []
_is_left = False


def fetch_before_a_fork(base: type, fetch: Fetch) -> None:
    """`base` is the class from which all of one accelerator's proxies derive."""
    if not _fetchers:
        os.register_at_fork(before=_fetch_all, after_in_parent=_let_go, after_in_child=_hold_on)
    _fetchers[base] = fetch


@contextlib.contextmanager
def left_on_the_gpu() -> Iterator[None]:
    """For a fork of the probe's own, which has on the host all that it needs."""
    global _is_left
    _is_left = True
    try:
        yield
    finally:
        _is_left = False


@hook
def _fetch_all() -> None:
    # A pool replaces its workers from a thread of its own, while the script may be writing to a frame.
    if _is_left or not cuda.usable() or threading.current_thread() is not threading.main_thread():
        return
    fetchers = {kind: fetch for base, fetch in _fetchers.items() for kind in _family(base)}
    objects = gc.get_objects()
    for proxy in itertools.compress(objects, map(fetchers.__contains__, map(type, objects))):
        # One that can't be fetched is no reason to stop, since the child may have no use for it.
        with interruptions.errors_ignored():
            _still_on_gpu.append(fetchers[type(proxy)](proxy))


def _let_go() -> None:
    if cuda.usable():
        _still_on_gpu.clear()


def _hold_on() -> None:
    """The parent's garbage can have GPU memory too, so the child's collector passes over it."""
    if cuda.is_lost_to_fork():
        gc.freeze()


def _family(base: type) -> Iterator[type]:
    yield base
    yield from itertools.chain.from_iterable(map(_family, type.__subclasses__(base)))
