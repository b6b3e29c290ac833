"""Finds the line of the user's code that led to a call."""

import bisect
import os
import sys
import warnings
from collections.abc import Callable
from types import CodeType, FrameType
from typing import NamedTuple

from ..base.hooks import ENCLOSING
from .ownership import PLUMBING, PROBE, UNNAMED, USER, classify, own_modules

#: The attribute of a task that holds the site which sent it to a worker.
TAG = "_accelrun_site"
#: Within so many bytes of its code's start, Python finds a frame's line quickly by itself.
NEAR_THE_START = 2_000
MOST_LINE_TABLES = 100


class Site(NamedTuple):
    file: str | None
    line: int
    #: The furthest kind of library that lies between that line and the call.
    through: int = PLUMBING
    #: Whether the call is known to be a part of another, as in a worker that a model's call has sent it to.
    is_nested: bool = False
    #: How many of the thread's open calls lie between that line and the call.
    open_calls: int = 0

    def place(self) -> str | None:
        return self.file and f"{os.path.basename(self.file)}:{self.line}"


class _LineTable(NamedTuple):
    #: It is held so that no other code takes its id.
    code: CodeType
    #: Where each run of instructions starts, and its line.
    starts: tuple[int, ...]
    lines: tuple[int, ...]


_kinds: dict[str, int] = {}
_line_tables: dict[int, _LineTable] = {}
_resolvers: list[Callable[[FrameType], Site | None]] = []
_task_runners: list[CodeType] = []


def of_caller(frame: FrameType | None = None) -> Site:
    """The user's line that has led to this frame, or else to the caller's."""
    frame = frame or sys._getframe(1)
    through, open_calls = PLUMBING, 0
    is_direct = is_nested = False
    while frame is not None:
        code = frame.f_code
        filename = code.co_filename
        kind = _kinds.get(filename)
        if kind is None:
            kind = _kinds[filename] = classify(filename)
        if kind == USER:
            line = frame.f_lineno if frame.f_lasti < NEAR_THE_START else line_of(frame)
            # Nearly every call ends here, and this takes half the time of `Site(...)`.
            return tuple.__new__(Site, (filename, line, through, is_nested, open_calls))
        if kind == UNNAMED:
            if frame.f_globals.get("__name__") == "__main__":
                for resolve in _resolvers:
                    if found := resolve(frame):
                        return Site(found.file, found.line, through, is_nested, open_calls)
                # This is the user's own `exec` or magic, so whatever ran it is not the caller.
                is_direct = True
        elif kind == PROBE:
            if code.co_name == "dispatch":
                open_calls += 1
            elif code.co_name == ENCLOSING:
                is_nested = True
        elif not is_direct:
            if kind > through:
                through = kind
            if code.co_name == "__call__" and code in _task_runners:  # noqa: SIM102
                if tag := getattr(frame.f_locals.get("self"), TAG, None):
                    sent = Site(*tag)
                    through, is_nested = max(through, sent.through), is_nested or sent.is_nested
                    return Site(sent.file, sent.line, through, is_nested, open_calls)
        frame = frame.f_back
    return Site(None, 0, through, is_nested, open_calls)


def line_of(frame: FrameType) -> int:
    """Python finds a frame's line by reading a table from its start, which is slow in a long file."""
    code = frame.f_code
    if frame.f_lasti < NEAR_THE_START and (line := frame.f_lineno):
        return line
    if (table := _line_tables.get(id(code))) is None:
        if len(_line_tables) >= MOST_LINE_TABLES:
            _line_tables.clear()
        # The jump at a loop's end can have no line, and then counts for the one before it.
        starts, _, lines = zip(
            (-1, 0, code.co_firstlineno), *filter(lambda it: it[2], code.co_lines()), strict=True
        )
        table = _line_tables[id(code)] = _LineTable(code, starts, lines)
    return table.lines[bisect.bisect(table.starts, frame.f_lasti) - 1]


def of_frame(innermost: FrameType) -> tuple[Site, FrameType | None, bool]:
    """For a sample: the user's line, the library's frame that it has called, and whether that imports."""
    frame: FrameType | None = innermost
    outermost, is_import = None, False
    while frame is not None:
        kind = kind_of(frame)
        if kind == USER:
            return Site(frame.f_code.co_filename, line_of(frame)), outermost, is_import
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


def is_users(frame: FrameType) -> bool:
    """Compiled libraries name their frames by a relative path, which looks like that of a user's file."""
    is_plain = frame.f_code.co_filename.endswith(".py") and kind_of(frame) == USER
    return is_plain or frame.f_globals.get("__name__") == "__main__"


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


def warn_the_caller(message: str, category: type[Warning]) -> None:
    """As a library would, at the line that made the current call."""
    if frame := nearest_caller()[1]:
        place, variables = (frame.f_code.co_filename, frame.f_lineno), frame.f_globals
        seen = variables.setdefault("__warningregistry__", {})
        warnings.warn_explicit(message, category, *place, variables.get("__name__"), seen)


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
