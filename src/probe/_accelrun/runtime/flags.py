"""Makes Python's own flags, such as `-i`, apply to the script and not to the launcher."""

import ctypes
import itertools
import sys
from collections.abc import Callable


def leading(words: list[str]) -> list[str]:
    """The flags at the start of these words. accelrun writes each flag with its value as one word."""
    return list(itertools.takewhile(lambda word: word[0] == "-" and word not in ("-", "-m", "-c"), words))


def before_prompt(action: Callable[[], None]) -> None:
    """Call `action` when Python is about to show the prompt of `-i`."""
    usual = getattr(sys, "__interactivehook__", lambda: None)

    def hook() -> None:
        action()
        usual()

    sys.__interactivehook__ = hook


def prompt() -> None:
    """Run Python's own prompt in a warm run, whose interpreter was started without `-i`."""
    if sys.stdin.isatty():
        getattr(sys, "__interactivehook__", lambda: None)()
    stdin = ctypes.c_void_p.in_dll(ctypes.CDLL(None), "stdin")
    ctypes.pythonapi.PyRun_InteractiveLoopFlags(stdin, b"<stdin>", None)
