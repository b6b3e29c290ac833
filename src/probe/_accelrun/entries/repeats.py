"""A short way for a loop's calls, once their line stays on the CPU. `dispatch` takes longer than they do."""

from collections.abc import Callable
from time import perf_counter
from typing import Any

from ..base.hooks import leave_out_of_traceback, unseen
from ..record import calls

#: After so many calls, one takes the long way again, since the line's data may have grown.
CALLS_BEFORE_A_CHECK = 200
PLAIN = {int, float, str, bool, type(None)}
NOT_AT_HAND: Any = object()


def on_host(value: Any) -> Any:
    """pandas's own object, or `NOT_AT_HAND` if getting that takes more than a look."""
    kind = type(value)
    if kind in PLAIN or (kind.__module__ == "numpy" and kind.__name__ != "ndarray"):
        return value
    if kind is tuple:
        parts = tuple(map(on_host, value))
        return NOT_AT_HAND if any(each is NOT_AT_HAND for each in parts) else parts
    wrapped = getattr(value, "__dict__", {}).get("_fsproxy_wrapped")
    if not type(wrapped).__module__.startswith("pandas"):
        return NOT_AT_HAND
    if (made_by := value.__dict__.get("_method_chain")) is None:
        return wrapped
    # Upstream makes an indexer again for each use, in case its frame has moved.
    is_current = made_by[0] is getattr and getattr(wrapped, "obj", None) is on_host(made_by[1][0])
    return wrapped if is_current else value._fsproxy_slow


class Repeat:
    def __init__(self, again: calls.Again) -> None:
        self.again, self.calls_left = again, CALLS_BEFORE_A_CHECK

    @unseen
    def make(self, call: Callable[[], Any]) -> Any:
        self.calls_left -= 1
        began = perf_counter()
        try:
            result = call()
        except BaseException as error:
            self.again.count_failed(error)
            leave_out_of_traceback(error)
            raise
        self.again.count(perf_counter() - began)
        return result
