"""Starts CUDA and an accelerator at the first GPU call: under `--fastest`, and in a warm run's worker."""

import contextlib
import gc
from collections.abc import Iterator
from typing import Any

from ..hooks import is_from_signal_handler
from ..record import calls, gpu_memory, journal
from . import config, cuda, flags, spread

#: With more objects than this frozen, a part of RAPIDS has been loaded ahead, and is better left so.
MOST_TO_THAW = 200_000


def start(adapter: Any) -> bool:
    """Returns whether the GPU is ready. If not, the report says why, and the script goes on without it."""
    try:
        with calls.starting_up(), _collector_held(), flags.warnings_set_aside():
            cuda.start() if calls.in_main_process() else spread.start_cuda()
            adapter.load()
            device = cuda.wait()
            if not cuda.usable():
                if cuda.is_lost_to_fork():
                    journal.tell("forked", "")
                elif calls.in_main_process():
                    journal.tell("no_cuda", device.error or "")
                elif config.current.check_cuda:
                    journal.tell("note", f"CUDA could not start in a child process: {device.error}")
                return not config.current.check_cuda
            with gpu_memory.counted_afterwards():
                adapter.connect()
        if calls.in_main_process():
            journal.tell("gpu", device.name or "")
        adapter.report_if_unseen()
        return True
    except Exception as error:
        if is_from_signal_handler(error):
            raise
        journal.tell("note", f"{adapter.row.name} could not start ({journal.describe(error)})")
        return False


def load_ahead(adapter: Any) -> None:
    """Import before the script what its last run came to need. The first GPU call reports any failure."""
    with contextlib.suppress(Exception):
        adapter.load()


@contextlib.contextmanager
def _collector_held() -> Iterator[None]:
    """Importing RAPIDS makes a million lasting objects, and collections among them free nothing.

    They can't stay frozen, since the script's own objects would be frozen with them. But freezing and
    thawing moves them to the oldest generation at no cost, which spares them three collections.
    """
    collects = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if gc.get_freeze_count() < MOST_TO_THAW:
            gc.freeze()
            gc.unfreeze()
        if collects:
            gc.enable()
