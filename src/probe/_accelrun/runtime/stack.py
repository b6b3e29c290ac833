"""Keeps the probe's own frames from slowing the code that runs beneath them.

From 3.11 on, Python takes memory for frames in pieces of 16 KiB, and gives a piece back once it is empty.
A loop that calls across the end of one makes two system calls each time. With a few more frames above it,
the import of scikit-learn has such a loop, and takes 6% longer.
"""

from collections.abc import Callable
from typing import Any, TypeVar

_F = TypeVar("_F", bound=Callable[..., Any])
#: A frame of so many words gets a piece of twice its size. Pages that are never used cost nothing.
WORDS = 1 << 15


def with_room(function: _F) -> _F:
    """Give all that the function calls one large piece."""
    function.__code__ = function.__code__.replace(co_stacksize=WORDS)
    return function
