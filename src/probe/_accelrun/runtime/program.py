"""Runs the user's program as `python` itself would."""

import builtins
import importlib.machinery
import io
import linecache
import os
import pkgutil
import runpy
import signal
import sys
from collections.abc import Callable
from types import ModuleType, TracebackType
from typing import Any

from ..record import ownership
from . import flags, stack

# The function behind `python -m`. Unlike `run_module`, it runs in the lasting `__main__`.
_run_as_main: Callable[..., Any] = runpy._run_module_as_main  # type: ignore[attr-defined]


def _new_main() -> ModuleType:
    main = ModuleType("__main__")
    vars(main).update(__builtins__=builtins, __loader__=importlib.machinery.BuiltinImporter)
    if sys.version_info < (3, 14):
        main.__annotations__ = {}
    return main


def run(words: list[str]) -> BaseException | None:
    """Run `python WORDS` in a new `__main__`. Returns the exception that ended it, not yet shown."""
    try:
        _run(words)
    except BaseException as error:
        return error
    return None


def exit_status(ending: BaseException | None) -> int:
    """The status that Python would exit with, or minus a signal. It prints `sys.exit`'s message."""
    if isinstance(ending, KeyboardInterrupt):
        return -signal.SIGINT
    if not isinstance(ending, SystemExit):
        return int(ending is not None)
    if ending.code is None or isinstance(ending.code, int):
        return (ending.code or 0) & 0xFF
    print(ending.code, file=sys.stderr)
    return 1


@stack.with_room
def _run(words: list[str]) -> None:
    main = sys.modules["__main__"] = _new_main()
    sys.orig_argv = [sys.orig_argv[0], *words]
    words = words[len(flags.leading(words)) :]
    first = words[0]
    if first == "-m":
        sys.argv = ["-m", *words[2:]]
        _lead_path(os.getcwd())
        _run_as_main(words[1])
    elif first == "-c":
        sys.argv = ["-c", *words[2:]]
        _lead_path("")
        if sys.version_info >= (3, 13):
            lines = [line + "\n" for line in words[1].splitlines()]
            linecache.cache["<string>"] = (len(words[1]), None, lines, "<string>")
        exec(compile(words[1], "<string>", "exec", dont_inherit=True), vars(main))
    elif first == "-":
        sys.argv = words
        _lead_path("")
        vars(main).update(__file__="<stdin>", __cached__=None)
        exec(compile(sys.stdin.buffer.read(), "<stdin>", "exec", dont_inherit=True), vars(main))
    else:
        sys.argv = words
        _run_path(os.path.join(os.getcwd(), first), main)


def _lead_path(folder: str) -> None:
    if not getattr(sys.flags, "safe_path", False):
        sys.path.insert(0, folder)


def _run_path(path: str, main: ModuleType) -> None:
    if pkgutil.get_importer(path) is not None:
        # This is a folder or a zip file, with a __main__.py in it.
        sys.path.insert(0, path)
        _run_as_main("__main__", False)
        return
    _lead_path(os.path.dirname(os.path.realpath(path)))
    with io.open_code(path) as file:
        content = file.read()
    compiled = pkgutil.read_code(io.BytesIO(content)) if path.endswith(".pyc") else None
    machinery = importlib.machinery
    loader = machinery.SourcelessFileLoader if compiled else machinery.SourceFileLoader
    vars(main).update(__file__=path, __cached__=None, __loader__=loader("__main__", path))
    exec(compiled or compile(content, path, "exec", dont_inherit=True), vars(main))


def show(error: BaseException) -> BaseException:
    """Print an uncaught exception. Returns what ends the program, since the script's own hook may exit."""
    _drop_own_frames(error)
    sys.last_type, sys.last_value, sys.last_traceback = type(error), error, error.__traceback__
    try:
        sys.excepthook(type(error), error, error.__traceback__)
    except SystemExit as ending:
        return ending
    except BaseException as fault:
        _drop_own_frames(fault)
        for title, shown in (("Error in sys.excepthook:", fault), ("\nOriginal exception was:", error)):
            print(title, file=sys.stderr)
            sys.__excepthook__(type(shown), shown, shown.__traceback__)
    return error


def _drop_own_frames(error: BaseException) -> None:
    pending, seen = [error], set()
    while pending:
        link = pending.pop()
        if id(link) not in seen:
            seen.add(id(link))
            link.__traceback__ = _without_own_frames(link.__traceback__)
            others = (link.__cause__, link.__context__)
            pending.extend(other for other in others if other is not None)


def _without_own_frames(entry: TracebackType | None) -> TracebackType | None:
    kept = []
    while entry is not None:
        if not ownership.is_probe(entry.tb_frame.f_code.co_filename):
            kept.append(entry)
        entry = entry.tb_next
    for earlier in reversed(kept):
        earlier.tb_next, entry = entry, earlier
    return entry
