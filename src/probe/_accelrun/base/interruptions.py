"""Recognises an exception that one of the script's signal handlers has raised, as at a time limit.

A handler can run in the middle of any code. Its exception is the script's, so nothing of ours may swallow it.
"""

import contextlib
import inspect
import sys
import traceback
from collections.abc import Iterator
from types import FrameType


def is_from_signal_handler(error: BaseException) -> bool:
    entry = error.__traceback__
    while entry := entry and entry.tb_next:
        if _is_a_handler(entry.tb_frame):
            return True
    return False


def _is_a_handler(frame: FrameType) -> bool:
    """A handler is known by its arguments, a number and a frame. It may have uninstalled itself by now."""
    code, variables = frame.f_code, frame.f_locals
    values = [variables.get(name) for name in code.co_varnames[: code.co_argcount]]
    if code.co_flags & inspect.CO_VARARGS:
        rest = variables.get(code.co_varnames[code.co_argcount + code.co_kwonlyargcount])
        values += rest if type(rest) is tuple else ()
    kinds = [*map(type, values)]
    return FrameType in kinds[1:] and kinds[kinds.index(FrameType, 1) - 1] is int


def pass_on(error: BaseException) -> None:
    """Raise a handler's exception, if this is one, or if a library has caught one and raised this instead."""
    link: BaseException | None = error
    while link is not None:
        if is_from_signal_handler(link) and (link is error or not _is_being_handled(link)):
            raise link
        link = link.__context__


def _is_being_handled(error: BaseException) -> bool:
    """Whether the script has caught it already, and makes the current call from its `except` block."""
    catcher = error.__traceback__ and error.__traceback__.tb_frame
    return any(frame is catcher for frame, _ in traceback.walk_stack(sys._getframe()))


@contextlib.contextmanager
def errors_ignored() -> Iterator[None]:
    """Like `contextlib.suppress(Exception)`, but a handler's exception goes on."""
    try:
        yield
    except Exception as error:
        pass_on(error)
