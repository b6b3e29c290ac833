"""The entry for a library's real function or method. Each is wrapped once, however many parts watch it."""

import functools
import inspect
import os
import sys
from collections.abc import Callable
from types import FrameType, FunctionType
from typing import Any

from .. import dispatch as dispatching
from .. import imports
from ..base.hooks import Function, is_wrapper, leave_out_of_traceback, look_like, unseen
from ..record import calls
from ..request import Request

#: A hook that takes the real function, the call's arguments and keywords, and the caller's frame. It gives
#: None for a call that is not its concern.
Describe = Callable[[Function, tuple[Any, ...], dict[str, Any], FrameType | None], Request | None]


def wrap(
    plain: Function, describe: Describe, library: str | None, is_last: bool = False, folder: str | None = None
) -> Function:
    """The function that takes the place of `plain`. If that is one already, it gains `describe`.

    `library`  calls that this library makes within its own are passed on at once.
    `is_last`  other parts that watch the function are asked first.
    `folder`   the frames between the script and `plain` seem to lie there.
    """
    if is_wrapper(plain, "describers"):
        known = vars(plain)["describers"]
        known.insert(len(known) if is_last else 0, describe)
        return plain
    if inspect.iscoroutinefunction(plain) or inspect.isasyncgenfunction(plain):
        # Its work is done after it has returned.
        return plain
    describers, local = [describe], calls.local
    dispatch = _in_folder(dispatching.dispatch, folder) if folder else dispatching.dispatch

    @unseen
    def entry(*args: Any, **kwargs: Any) -> Any:
        try:
            open_call = local.thread.call
            if open_call is None or library is None or open_call.request.library != library:
                for describe in describers:
                    if request := describe(plain, args, kwargs, sys._getframe().f_back):
                        return dispatch(request).result
            return plain(*args, **kwargs)
        except BaseException as error:
            leave_out_of_traceback(error)
            raise

    wrapper = look_like(plain, _in_folder(entry, folder) if folder else entry)
    vars(wrapper).update(wrapper_with_describers=wrapper, describers=describers)
    return wrapper


def watch(owner: Any, name: str, describe: Describe, library: str, is_last: bool = False) -> None:
    """Wrap a package's function, or a method in the class that defines it. Other members are left alone."""
    if isinstance(owner, type):
        owner = next((base for base in owner.__mro__ if name in vars(base)), owner)
        member = vars(owner).get(name)
    else:
        member = getattr(owner, name, None)
    if isinstance(member, FunctionType):
        imports.replace(owner, name, wrap(member, describe, library, is_last))
    elif isinstance(getattr(member, "fn", None), FunctionType):
        # scikit-learn's `available_if` keeps the method in this attribute.
        vars(member)["fn"] = wrap(vars(member)["fn"], describe, library, is_last)


def _in_folder(function: Any, folder: str) -> Function:
    """pandas blames a warning on the first frame outside its own folder. The path still leads to our file."""
    path = folder + "/.." * _depth(folder) + function.__globals__["__file__"]
    code = function.__code__.replace(co_filename=path)
    return FunctionType(code, function.__globals__, closure=function.__closure__)


@functools.cache
def _depth(folder: str) -> int:
    return os.path.realpath(folder).count("/")
