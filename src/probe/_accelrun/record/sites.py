"""Finds the line of the user's code that led to a call."""

import os
import sys
from collections.abc import Callable
from types import CodeType, FrameType
from typing import NamedTuple

from ..hooks import ENCLOSING, ENCLOSING_FRAME_CALL
from .ownership import PLUMBING, PROBE, UNNAMED, USER, classify, own_modules

#: The attribute of a task that holds the site which sent it to a worker.
TAG = "_accelrun_site"


class Site(NamedTuple):
    file: str | None
    line: int
    #: The furthest kind of library that lies between that line and the call.
    through: int = PLUMBING
    #: Whether the call is part of one that is being timed. One that the user's callback makes is not.
    is_nested: bool = False

    def place(self) -> str | None:
        return self.file and f"{os.path.basename(self.file)}:{self.line}"


_kinds: dict[str, int] = {}
_resolvers: list[Callable[[FrameType], Site | None]] = []
_task_runners: list[CodeType] = []


def call_for_user(function: Callable[..., object], /, *args: object, **kwargs: object) -> object:
    """Make a call that the user has handed to a frame's method, such as `pipe`. It is no part of that."""
    return function(*args, **kwargs)


def of_caller(is_model: bool = False) -> Site:
    """For a hook: the site of the call that it wraps. A model's call is never part of a frame's."""
    try:
        frame: FrameType | None = sys._getframe(3)
    except ValueError:
        # Python itself made the call, as it does for an exit handler.
        frame = None
    through = PLUMBING
    is_direct = is_nested = False
    is_handed_in = is_model
    while frame is not None:
        code = frame.f_code
        filename = code.co_filename
        kind = _kinds.get(filename)
        if kind is None:
            kind = _kinds[filename] = classify(filename)
        if kind == USER:
            # Nearly every call ends here, and this takes half the time of `Site(...)`.
            return tuple.__new__(Site, (filename, frame.f_lineno, through, is_nested))
        if kind == UNNAMED:
            if frame.f_globals.get("__name__") == "__main__":
                for resolve in _resolvers:
                    if found := resolve(frame):
                        return Site(found.file, found.line, through, is_nested)
                # This is the user's own `exec` or magic, so whatever ran it is not the caller.
                is_direct = True
        elif kind == PROBE:
            name = code.co_name
            if name == ENCLOSING or (name == ENCLOSING_FRAME_CALL and not is_handed_in):
                is_nested = True
            elif name == "call_for_user":
                is_handed_in = True
        elif not is_direct:
            if kind > through:
                through = kind
            if code.co_name == "__call__" and code in _task_runners:  # noqa: SIM102
                if tag := getattr(frame.f_locals.get("self"), TAG, None):
                    sent = Site(*tag)
                    return Site(sent.file, sent.line, max(through, sent.through), is_nested or sent.is_nested)
        frame = frame.f_back
    return Site(None, 0, through, is_nested)


def of_frame(innermost: FrameType) -> tuple[Site, FrameType | None, bool]:
    """For a sample: the user's line, the library's frame that it has called, and whether that imports."""
    frame: FrameType | None = innermost
    outermost, is_import = None, False
    while frame is not None:
        kind = kind_of(frame)
        if kind == USER:
            return Site(frame.f_code.co_filename, frame.f_lineno or 0), outermost, is_import
        if kind == UNNAMED and frame.f_globals.get("__name__") == "__main__":
            for resolve in _resolvers:
                if found := resolve(frame):
                    return found, outermost, is_import
        elif frame.f_code.co_filename.startswith("<frozen importlib"):
            is_import = True
        elif kind != PROBE and kind != UNNAMED:
            outermost = frame
        frame = frame.f_back
    return Site(None, 0), outermost and innermost, is_import


def kind_of(frame: FrameType) -> int:
    filename = frame.f_code.co_filename
    kind = _kinds.get(filename)
    if kind is None:
        kind = _kinds[filename] = classify(filename)
    return kind


def nearest_caller() -> tuple[int, FrameType | None]:
    """The code that made the current call, looking through plumbing, and the kind of its file."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        kind = kind_of(frame)
        if kind == UNNAMED:
            # Libraries generate code too, and run it in namespaces of their own.
            if frame.f_globals.get("__name__") == "__main__":
                return USER, frame
        elif kind != PLUMBING and kind != PROBE:
            return kind, frame
        frame = frame.f_back
    return USER, None


def add_resolver(resolve: Callable[[FrameType], Site | None]) -> None:
    """`resolve` gives the file and line of a frame of `__main__` whose code has no file, if it knows them."""
    _resolvers.append(resolve)


def add_task_runner(code: CodeType) -> None:
    """A frame of this `__call__` method belongs to a task, which may have a `TAG`."""
    _task_runners.append(code)


def forget_files() -> None:
    """Another run may count other packages as its own."""
    _kinds.clear()
    own_modules.cache_clear()
