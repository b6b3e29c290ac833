"""Keeps the probe's own faults away from the user's script.

Whatever the probe does during a call of the user's is a *hook*. If a hook raises, the report is marked
incomplete, and the call is made as it would have been.
"""

import contextlib
import functools
import inspect
from collections.abc import Callable
from typing import Any, NamedTuple, ParamSpec, TypeVar

from .. import imports
from . import interruptions, journal, messages

Function = Callable[..., Any]
_F = TypeVar("_F", bound=Function)
_P = ParamSpec("_P")
_R = TypeVar("_R")

#: The name of a wrapper's frame, where the calls beneath it are the library's own and not the script's.
ENCLOSING = "enclosing_call"
#: Python passes over a file with the last two of these words in its name, when it looks for the line to
#: blame for a warning or a log record.
UNSEEN_FILE = "<accelrun wrapper, unseen like importlib._bootstrap>"


class Arguments(NamedTuple):
    """A `before` hook returns this to have the call made with other arguments."""

    args: tuple[Any, ...]
    kwargs: dict[str, Any]


class Instead(NamedTuple):
    """A `before` hook returns this to have `function` called in place of the original, with its arguments.

    If it raises, the original is called after all. So it must change nothing until it is sure to succeed.
    """

    function: Function


class Raise(NamedTuple):
    """A hook returns this to end the call with an exception."""

    error: BaseException


def unseen(function: _F) -> _F:
    """For a function that stands between the script's line and a library, and is to get no blame."""
    function.__code__ = function.__code__.replace(co_filename=UNSEEN_FILE)
    return function


def leave_out_of_traceback(error: BaseException) -> None:
    """Drop the frame that has just caught this. A frozen exception would refuse a plain assignment."""
    BaseException.with_traceback(error, error.__traceback__ and error.__traceback__.tb_next)


@unseen
def call_within(block: contextlib.AbstractContextManager[object], call: Callable[[], Any]) -> Any:
    with block:
        return call()


def hook(action: Callable[_P, _R]) -> Callable[_P, _R | None]:
    """Wrap a function so that it can't raise, and gives None after a fault. A test makes each hook raise."""

    @functools.wraps(action)
    @unseen
    def wrapper(*args: _P.args, **kwargs: _P.kwargs) -> _R | None:
        try:
            return action(*args, **kwargs)
        except Exception as fault:
            _report(action, fault)
            return None

    vars(wrapper)["is_hook"] = True
    return wrapper


def around(
    original: Function, before: Function | None = None, after: Function | None = None, encloses: bool = False
) -> Function:
    """Wrap `original` in hooks. If it is such a wrapper already, that gains the hooks and is returned.

    `before` takes the call's arguments. `after` takes what `before` returned (without one, the
    `Arguments`), the call's result and its exception. It is skipped if `before` returned None. If it
    returns anything but None itself, that becomes the call's result.
    """
    pair = before, after
    if not all(hasattr(getattr(each, "func", each), "is_hook") for each in filter(None, pair)):
        raise TypeError("a hook has to be marked with @hook")
    if is_wrapper(original, "hooks"):
        vars(original)["hooks"].append(pair)
        return original
    pairs = [pair]

    @unseen
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        function, waiting = original, []
        for before, after in pairs:
            state = before(*args, **kwargs) if before else Arguments(args, kwargs)
            if type(state) is Arguments:
                args, kwargs = state
            elif type(state) is Raise:
                try:
                    raise state.error
                finally:
                    # The error holds this frame. The cycle would keep the callers' data until a collection.
                    del state
            elif type(state) is Instead:
                function = functools.partial(_call_instead, state.function, function)
            if after and state is not None:
                waiting.append((after, state))
        try:
            result = function(*args, **kwargs)
        except BaseException as error:
            leave_out_of_traceback(error)
            for after, state in waiting:
                if type(changed := after(state, None, error)) is Raise:
                    raise changed.error from None
            raise
        for after, state in waiting:
            changed = after(state, result, None)
            result = result if changed is None else changed
        return result

    if encloses:
        wrapper.__code__ = wrapper.__code__.replace(co_name=ENCLOSING)
    vars(look_like(original, wrapper)).update(wrapper_with_hooks=wrapper, hooks=pairs)
    return wrapper


def is_wrapper(function: object, parts: str) -> bool:
    """Such a wrapper names itself, since one that others put around it has copies of its attributes."""
    return getattr(function, f"wrapper_with_{parts}", None) is function


def patch(
    owner: object, name: str, before: Function | None = None, after: Function | None = None, **options: bool
) -> None:
    """Put hooks around a function of a module or a class."""
    setattr(owner, name, around(getattr(owner, name), before, after, **options))


def patch_later(
    module: str, name: str, before: Function | None = None, after: Function | None = None
) -> None:
    """Patch a function, or a method such as "Popen.__init__", once it is loaded. A release may lack it."""
    imports.after(module, functools.partial(_patch_if_there, name, before, after))


@hook
def _patch_if_there(dotted: str, before: Function | None, after: Function | None, module: Any) -> None:
    cls, _, name = dotted.rpartition(".")
    if hasattr(owner := getattr(module, cls, None) if cls else module, name):
        patch(owner, name, before, after)


@unseen
def _call_instead(substitute: Function, original: Function, /, *args: Any, **kwargs: Any) -> Any:
    try:
        return substitute(*args, **kwargs)
    except Exception as error:
        interruptions.pass_on(error)
        fault = error
    # If this raises too, the mistake is the script's, and no fault of the substitute's.
    result = original(*args, **kwargs)
    _report(substitute, fault)
    return result


def _report(failed: Any, fault: Exception) -> None:
    """Mark the report incomplete, unless the exception is the script's own."""
    interruptions.pass_on(fault)
    try:
        name = f"{failed.__module__.partition('.')[2]}.{failed.__qualname__}"
        journal.tell("incomplete", f"the probe failed in {name} ({messages.describe(fault)})")
    except Exception:
        with contextlib.suppress(Exception):
            journal.clear_marker("intact")


class _Signature(inspect.Signature):
    """Works a function's signature out when it is first read. To do so for all of pandas would take long."""

    of: Function

    def __getattr__(self, name: str) -> Any:
        return getattr(inspect.signature(object.__getattribute__(self, "of")), name)


def look_like(original: Function, wrapper: _F) -> _F:
    """Give a wrapper the original's names and signature. `inspect.getfullargspec` does not unwrap it."""
    functools.update_wrapper(wrapper, original)
    if inspect.isfunction(original):
        signature = vars(wrapper)["__signature__"] = _Signature.__new__(_Signature)
        signature.of = original
    return wrapper
