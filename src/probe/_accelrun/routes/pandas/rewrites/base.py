"""What the routes that rewrite a pandas call have in common."""

import contextlib
import importlib
import itertools
import sys
import threading
import traceback
from collections.abc import Iterator
from typing import Any

from .... import verify
from ....base import quiet
from ....base.hooks import UNSEEN_FILE
from ....base.traits import is_on_gpu, is_table, major_and_minor, pandas_itself
from ....entries import cudf as entry
from ....record import calls, sites
from ....request import Request
from ....route import Refused, Rewritten, Route
from .. import verifying

#: The names of the threads that work for a rewrite begin with this.
HELPER = "accelrun-rewrite"


class Rewrite(Route):
    """It works on the bare data, on whichever side that lies, with pandas's own names for things."""

    needs_gpu = False
    #: The module of this package whose function `rewrite` makes the call. It is loaded at its first use.
    module: str
    #: How those warnings begin that pandas gives once for a whole call. They are passed on to the script.
    warnings_of_the_call: tuple[str, ...] = ()

    def check_needs(self) -> None:
        with entry.real_pandas():
            super().check_needs()
        if not self.needs_gpu and major_and_minor(pandas_itself().__version__) < (2, 2):
            self.off_because = "that takes pandas 2.2 or later"

    def run(self, request: Request) -> Rewritten:
        with entry.real_pandas(), calls.aside("rewriting"), warnings_noted() as messages:
            result: Rewritten = importlib.import_module(f"{__package__}.{self.module}").rewrite(request)
        if not all(message.startswith(self.warnings_of_the_call) for message in messages):
            # The call as written then gives it, as often and at the line that pandas would.
            raise Refused("it gives a warning")
        for message in messages:
            sites.warn_the_caller(message, UserWarning)
        return result

    def deliver(self, request: Request, result: Any) -> Any:
        return (
            request.wrapped(result) if isinstance(request, entry.ProxyCall) and is_table(result) else result
        )

    def twin(self, request: Request) -> verify.Twin | None:
        return verifying.twin_of_a_rewrite(request)


def is_ordinary(data: Any) -> bool:
    """Whether it is a frame or a column with nothing of its own to pass on to results."""
    pandas = pandas_itself()
    is_own_class = is_on_gpu(data) or type(data) in (pandas.DataFrame, pandas.Series)
    return is_table(data) and is_own_class and not getattr(data, "attrs", None)


def lies_on_gpu(request: Request) -> bool:
    return request.is_assumed_on_gpu or is_on_gpu(request.data)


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
