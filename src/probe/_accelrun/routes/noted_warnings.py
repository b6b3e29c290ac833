"""Hides and notes the warnings that a rewrite causes, so that the call as written can give them instead."""

import contextlib
import itertools
import sys
import threading
import traceback
from collections.abc import Iterator

from ..base import quiet
from ..base.hooks import UNSEEN_FILE

#: The names of the threads that work for a rewrite begin with this.
HELPER = "accelrun-rewrite"


class Warned:
    """Stands for a pattern in a warnings filter. It hides this thread's warnings, and notes them."""

    #: scikit-learn reads this as it hands the filters to its workers.
    pattern = ""

    def __init__(self, messages: set[str] | None) -> None:
        """With no set, it hides only those of a module that is being imported."""
        self._messages, self._thread = messages, threading.get_ident()

    def match(self, message: str) -> bool:
        is_ours = threading.get_ident() == self._thread or threading.current_thread().name.startswith(HELPER)
        if is_ours and self._messages is not None:
            self._messages.add(message)
        return is_ours and (self._messages is not None or _is_importing())


def _is_importing() -> bool:
    """Whether the rewrite is, as against the script, which may itself be a module that is being imported."""
    files = (frame.f_code.co_filename for frame, _ in traceback.walk_stack(sys._getframe()))
    within = itertools.takewhile(lambda file: file != UNSEEN_FILE, files)
    return any(file.startswith("<frozen importlib") for file in within)


@contextlib.contextmanager
def warnings_noted() -> Iterator[set[str]]:
    """What a package says as the rewrite first imports it is no warning of the call's."""
    messages: set[str] = set()
    noting = Warned(messages)
    with (
        quiet.ignoring(noting, RuntimeWarning),
        quiet.ignoring(noting, UserWarning),
        quiet.ignoring(Warned(None)),
    ):
        yield messages
