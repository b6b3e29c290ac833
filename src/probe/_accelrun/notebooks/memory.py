"""Gives back the GPU's memory that a live kernel no longer uses."""

import gc
import threading

from .. import accelerator
from ..base import cuda

#: A frame in a cycle of references waits for Python's collector, which does not run in an idle kernel.
#: A collection takes tenths of a second, so it is made only once no cell has come for so long.
IDLE_SECONDS = 2.0

_timer: threading.Timer | None = None


def give_back() -> None:
    """After a cell."""
    global _timer
    if cuda.usable():
        _trim()
        postpone_collection()
        _timer = threading.Timer(IDLE_SECONDS, _collect)
        _timer.daemon = True
        _timer.start()


def postpone_collection() -> None:
    if _timer is not None:
        _timer.cancel()


def _collect() -> None:
    if gc.isenabled():
        gc.collect()
        _trim()


def _trim() -> None:
    for each in accelerator.chosen():
        each.give_back_memory()
