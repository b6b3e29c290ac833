"""Finds the line of the user's code that led to a call."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Iterable, Iterator
from types import CodeType, FrameType
from typing import Any

from .ownership import PLUMBING, TIMER, UNNAMED, USER, classify, own_modules

#: File, line, the furthest kind of library between that line and the call, and whether the call
#: is part of one that is already being timed. One that the user's own callback makes is not.
Site = tuple[str | None, int, int, bool]

_TAG = "_accelrun_site"

#: `<string>` or `<stdin>`, where the program has no file.
main_file: str | None = None
_kinds: dict[str, int] = {}
#: Set by a notebook's kernel: the file and line of a frame that a magic compiled.
relocate: Callable[[FrameType], tuple[str, int] | None] | None = None
_task_code: CodeType | None = None


def locate(frame: FrameType | None) -> Site:
    through = PLUMBING
    direct = inside = False
    while frame is not None:
        code = frame.f_code
        filename = code.co_filename
        kind = _kinds.get(filename)
        if kind is None:
            kind = _kinds[filename] = classify(filename)
        if kind == USER:
            return filename, frame.f_lineno, through, inside
        if kind == UNNAMED:
            if frame.f_globals.get("__name__") == "__main__":
                if relocate is not None and (place := relocate(frame)):
                    return place[0], place[1], through, inside
                if filename == main_file:
                    return filename, frame.f_lineno, through, inside
                # The user's own `exec` or magic: whatever ran it is not the caller.
                direct = True
        elif kind == TIMER:
            inside = True
        elif not direct:
            through = max(through, kind)
            if code is _task_code and (tag := getattr(frame.f_locals.get("self"), _TAG, None)):
                return tag[0], tag[1], max(through, tag[2]), inside or tag[3]
        frame = frame.f_back
    return None, 0, through, inside


def forget_files() -> None:
    """Another run may count other packages as its own."""
    _kinds.clear()
    own_modules.cache_clear()


def follow_tasks(parallel: Any, is_timing: Callable[[], bool]) -> None:
    """Make `sklearn.utils.parallel` tell its workers which line sent each task.

    The tag is a plain tuple on the task, so a worker without the probe loads it unharmed.
    """
    global _task_code
    task_type, dispatch = parallel._FuncWrapper, parallel.Parallel.__call__
    _task_code = task_type.__call__.__code__

    def tagged(tasks: Iterable[Any], site: Site) -> Iterator[Any]:
        for task in tasks:
            if isinstance(task[0], task_type):
                setattr(task[0], _TAG, site)
            yield task

    @functools.wraps(dispatch)
    def call(self: object, iterable: Iterable[Any]) -> Any:
        file, line, through, inside = locate(sys._getframe(1))
        try:
            return dispatch(self, tagged(iterable, (file, line, through, inside or is_timing())))
        except BaseException as error:
            drop_frame(error)
            raise

    parallel.Parallel.__call__ = call


def drop_frame(error: BaseException) -> None:
    """Take the handler's own frame out of the traceback, before a bare `raise`."""
    if error.__traceback__ is not None:
        error.__traceback__ = error.__traceback__.tb_next
