"""Starts CUDA and an accelerator at the first GPU call: under `--fastest`, and in a warm run's worker."""

import gc
from time import perf_counter
from typing import Any

from ..hooks import is_from_signal_handler
from ..record import calls, journal
from . import config, cuda, flags, spread


def start(adapter: Any) -> bool:
    """Returns whether the GPU is ready. If not, the report says why, and the script goes on without it."""
    began, collects = perf_counter(), gc.isenabled()
    cuda.start() if calls.in_main_process() else spread.start_cuda()
    # Importing RAPIDS makes a million lasting objects, and collections among them free nothing.
    gc.disable()
    try:
        with calls.paused(), flags.warnings_set_aside():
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
    finally:
        if collects:
            gc.enable()
        calls.charge_to_start_up(perf_counter() - began)
