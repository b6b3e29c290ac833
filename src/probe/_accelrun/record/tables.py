"""Saves upstream's own profile table, for an accelerator whose calls the probe cannot see."""

import contextlib
import io
import os
from collections.abc import Callable, Iterator

from ..accelerators.base import BaseAdapter
from ..runtime import config

#: Wide enough that no cell is cut.
COLUMNS = "1000"


def _draw(print_table: Callable[[], object]) -> str:
    columns = os.environ.get("COLUMNS")
    os.environ["COLUMNS"] = COLUMNS
    try:
        with contextlib.redirect_stdout(io.StringIO()) as output:
            print_table()
    finally:
        del os.environ["COLUMNS"]
        if columns is not None:
            os.environ["COLUMNS"] = columns
    return output.getvalue()


@contextlib.contextmanager
def stand_in(adapter: BaseAdapter) -> Iterator[None]:
    """Run upstream's profiler over the block, if need be. The report is then incomplete, table or not."""
    print_table = None
    with contextlib.ExitStack() as stack:
        if adapter.report_if_unseen():
            with contextlib.suppress(Exception):
                print_table = stack.enter_context(adapter.profile())
        yield
    if print_table is not None and config.current.folder is not None:
        path = f"{config.current.folder}/{adapter.row.name}.table"
        with contextlib.suppress(Exception), open(path, "w", encoding="utf-8") as file:
            file.write(_draw(print_table))
