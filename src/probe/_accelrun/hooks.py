"""Keeps the probe's own faults away from the user's script.

Whatever the probe does during a call of the user's is a *hook*, and hooks run only through `around`.
"""

import contextlib
import functools
import traceback
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

Function = Callable[..., Any]
_F = TypeVar("_F", bound=Function)

#: The name of a wrapper's frame, where the calls beneath it are part of the call that it wraps.
ENCLOSING = "enclosing_call"
#: The same for a frame's call, such as `apply`. A model that runs beneath it is one that the user handed in.
ENCLOSING_FRAME_CALL = "enclosing_frame_call"
#: The file name of a wrapper's frame. Python passes over a file with the last two words in its name when it
#: looks for the line to blame for a warning or a log record.
WRAPPER_FILE = "<accelrun wrapper, unseen like importlib._bootstrap>"


class Arguments(NamedTuple):
    """A `before` hook returns this to have the call made with other arguments."""

    args: tuple[Any, ...]
    kwargs: dict[str, Any]


class Instead(NamedTuple):
    """A hook returns this to have `function` called with the call's arguments, and its ending taken.

    From `before` it replaces the call. From `after` it replaces what the call gave or raised.
    """

    function: Function
    #: What `after` is given, when `before` returns this.
    state: Any = None


def raising(error: Exception) -> Instead:
    def refuse(*args: Any, **kwargs: Any) -> None:
        raise error

    return Instead(refuse)


def hook(function: _F) -> _F:
    """Mark a function as a hook. `around` takes no others, and a test makes each of them raise."""
    vars(function)["is_hook"] = True
    return function


def around(
    original: Function,
    before: Function | None = None,
    after: Function | None = None,
    encloses: bool = False,
    is_frame_call: bool = False,
) -> Function:
    """Wrap `original`. Whatever fault the hooks have, the call is made once, and ends as it would have.

    `before` takes the call's arguments. `after` takes what `before` returned (without one, the
    `Arguments`), the call's result and its exception. It is skipped if `before` returned
    None, and if it returns anything else itself, that becomes the call's result.
    """
    if not all(getattr(given, "is_hook", False) for given in (before, after) if given):
        raise TypeError("a hook has to be marked with @hook")

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        state: Any = None
        function, replacement = original, None
        try:
            state = Arguments(args, kwargs) if before is None else before(*args, **kwargs)
        except Exception as fault:
            _report(before, fault)
        if type(state) is Arguments:
            args, kwargs = state
        elif type(state) is Instead:
            function, state = state
        is_watched = after is not None and state is not None
        try:
            result = function(*args, **kwargs)
        except BaseException as error:
            # This frame is left out of the traceback. A frozen exception would refuse an assignment.
            BaseException.with_traceback(error, error.__traceback__ and error.__traceback__.tb_next)
            try:
                replacement = after(state, None, error) if after and is_watched else None
            except Exception as fault:
                _report(after, fault)
            if type(replacement) is not Instead:
                raise
        else:
            try:
                replacement = after(state, result, None) if after and is_watched else None
            except Exception as fault:
                _report(after, fault)
        if type(replacement) is Instead:
            return replacement.function(*args, **kwargs)
        return result if replacement is None else replacement

    name = (ENCLOSING_FRAME_CALL if is_frame_call else ENCLOSING) if encloses else wrapper.__name__
    wrapper.__code__ = wrapper.__code__.replace(co_name=name, co_filename=WRAPPER_FILE)
    return functools.wraps(original)(wrapper)


def patch(
    owner: object, name: str, before: Function | None = None, after: Function | None = None, **options: bool
) -> None:
    """Put hooks around a function of a module or a class."""
    setattr(owner, name, around(getattr(owner, name), before, after, **options))


def protected(action: Function) -> Function:
    """Wrap a hook that stands alone, such as an exit handler."""
    return around(lambda *args, **kwargs: None, action)


def _report(failed: Any, fault: Exception) -> None:
    """Mark the report incomplete, unless the exception is the script's own."""
    if is_from_signal_handler(fault):
        raise fault
    with contextlib.suppress(Exception):
        from .record import journal

        try:
            name = f"{failed.__module__.partition('.')[2]}.{failed.__qualname__}"
            journal.tell("gap", f"the probe failed in {name} ({journal.describe(fault)})")
        except Exception:
            journal.clear_marker("intact")


def is_from_signal_handler(fault: BaseException) -> bool:
    """A script's handler, such as one that raises at a time limit, may run in the middle of a hook."""
    with contextlib.suppress(Exception):
        import signal

        handlers = [signal.getsignal(number) for number in signal.valid_signals()]
        codes = {getattr(getattr(handler, "func", handler), "__code__", None) for handler in handlers}
        return any(frame.f_code in codes for frame, _ in traceback.walk_tb(fault.__traceback__))
    return False
