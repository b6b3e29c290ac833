"""Saves upstream's own profile table, for an accelerator whose calls the probe cannot see."""

from __future__ import annotations

import contextlib
import io
import os
from collections.abc import Iterator
from typing import Any

from ..accelerators.base import BaseAdapter
from ..runtime import config
from . import journal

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
def stand_in(adapter: BaseAdapter) -> Iterator[None]:
    """Run upstream's profiler over the block, if the probe could not attach to this accelerator."""
    profiler: Any = None
    with contextlib.ExitStack() as stack:
        if config.current.profile and adapter.problem:
            journal.tell("gap", f"the probe could not attach to {adapter.row.name} ({adapter.problem})")
            with contextlib.suppress(Exception):
                profiler = stack.enter_context(adapter.profiler())
        yield
    if profiler is not None:
        with contextlib.suppress(Exception), _captured(adapter.row.name):
            adapter.print_table(profiler)
