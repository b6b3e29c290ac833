"""Keeps upstream's profile tables off stdout, and saves them where the probe cannot see."""

from __future__ import annotations

import atexit
import contextlib
import importlib
import io
import os
import sys
from collections.abc import Iterator
from typing import Any

from . import config, hooks, journal

#: Wide enough that no cell is cut.
COLUMNS = "1000"


def _save(accelerator: str, text: str) -> None:
    try:
        with open(f"{config.current.folder}/{accelerator}.table", "w", encoding="utf-8") as file:
            file.write(text)
    except OSError:
        journal.clear_marker("intact")


@contextlib.contextmanager
def _captured(accelerator: str) -> Iterator[None]:
    columns = os.environ.get("COLUMNS")
    os.environ["COLUMNS"] = COLUMNS
    try:
        with contextlib.redirect_stdout(io.StringIO()) as output:
            yield
    finally:
        del os.environ["COLUMNS"]
        if columns is not None:
            os.environ["COLUMNS"] = columns
    if config.current.folder is not None:
        _save(accelerator, output.getvalue())


@contextlib.contextmanager
def stand_in(accelerator: str) -> Iterator[None]:
    """Run upstream's own profiler over the block, if the probe is blind to this accelerator."""
    problem = hooks.unseen(accelerator) if config.current.profile else None
    if problem is None:
        yield
        return
    journal.tell("gap", f"the probe could not attach to {accelerator} ({problem})")
    profiler: Any = None
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(Exception):
            if accelerator == "cudf":
                profiler = stack.enter_context(importlib.import_module("cudf.pandas").Profiler())
            else:
                accel = importlib.import_module("cuml.accel")
                profiler = stack.enter_context(accel.profile(quiet=True))
        yield
    if profiler is not None:
        with contextlib.suppress(Exception), _captured(accelerator):
            profiler.print_per_function_stats() if accelerator == "cudf" else profiler.print_report()


def silence_launcher() -> None:
    """Keep the table that `--profile` is about to print out of the script's output."""
    results: Any = getattr(sys.modules.get("cuml.accel.profilers"), "ProfileResults", None)
    if hasattr(results, "print_report"):
        # Not drawing it also saves importing rich.
        atexit.register(setattr, results, "print_report", results.print_report)
        results.print_report = lambda self: None
    else:
        atexit.register(setattr, sys, "stdout", sys.stdout)
        sys.stdout = io.StringIO()
