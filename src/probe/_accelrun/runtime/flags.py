"""Makes Python's own flags, such as `-i` and `-W error`, apply to the script and not to the launcher."""

import contextlib
import ctypes
import itertools
import sys
import warnings
from collections.abc import Callable, Iterator


def leading(words: list[str]) -> list[str]:
    """The flags at the start of these words. accelrun writes each flag with its value as one word."""
    return list(itertools.takewhile(lambda word: word[0] == "-" and word not in ("-", "-m", "-c"), words))


@contextlib.contextmanager
def warnings_set_aside() -> Iterator[None]:
    """RAPIDS warns as it loads, and under `-W error` that would end a script that never asked for it."""
    if not sys.warnoptions:
        yield
        return
    warnings.filterwarnings("ignore", module=".*")
    ours = warnings.filters[0]
    try:
        yield
    finally:
        with contextlib.suppress(ValueError):
            warnings.filters.remove(ours)  # type: ignore[attr-defined]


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
