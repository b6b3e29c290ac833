"""Tells the report which cell each piece of a kernel's code comes from."""

import functools
import json
import os
from types import FrameType
from typing import Any

from ..base import config, interruptions
from ..base.hooks import Arguments, hook, patch
from ..record import sites

#: `profile::cells` reads this file of the run's folder.
LIST = "cells.jsonl"


class Cells:
    """With `renames`, each piece of code gets a file name that says its cell, so that equal cells differ.

    Jupyter's debugger needs the kernel's own names. So a live kernel keeps those, and lists them instead.
    """

    def __init__(self, shell: Any, renames: bool) -> None:
        self._renames, self._number, self._source = renames, 0, ""
        self._listed: dict[str, int] = {}
        patch(shell.compile, "get_code_name", after=functools.partial(_name, self))
        sites.add_resolver(self._site_of)

    def enter(self, number: int, source: str) -> None:
        self._number, self._source = number, source

    def name(self, code: str, given: str) -> str:
        """The file name for a piece of the current cell's code."""
        skipped = _lines_before(code, self._source)
        if self._renames:
            # `discover::script::notebook` reads the two numbers back.
            return f"{os.path.splitext(given)[0]}_cell{self._number}_after{skipped}.py"
        if self._listed.get(given) != self._number and config.current.folder:
            self._listed[given] = self._number
            notebook = os.path.basename(os.environ.get("JPY_SESSION_NAME", ""))
            cell = {"file": given, "notebook": notebook, "number": self._number, "skipped": skipped}
            text = json.dumps({**cell, "source": self._source}, ensure_ascii=False) + "\n"
            with interruptions.errors_ignored(), open(f"{config.current.folder}/{LIST}", "ab") as file:
                file.write(text.encode(errors="replace"))
        return given

    def _site_of(self, frame: FrameType) -> sites.Site | None:
        """For code that has no file, as in a terminal's IPython, or under `%%time` and `%%timeit`."""
        file = frame.f_code.co_filename
        if file in self._listed:
            return sites.Site(file, frame.f_lineno)
        _, magic, body = self._source.partition("%%time")
        if not (magic and file.startswith(("<timed ", "<magic-timeit"))):
            return None
        return sites.Site(self.name(body.partition("\n")[2], f"timed-{self._number}"), frame.f_lineno)


@hook
def _name(cells: Cells, given: Arguments, name: str, _error: object) -> str:
    return cells.name(given.args[0], name)


def _lines_before(code: str, source: str) -> int:
    """IPython drops leading blank lines, and a cell magic runs the cell without its first line."""
    first, lines = code.strip().partition("\n")[0].strip(), [line.strip() for line in source.splitlines()]
    return lines.index(first) if first and first in lines else 0
