"""Runs inside a notebook's kernel, and names each piece of code after its cell."""

import os
from types import FrameType
from typing import Any

from ..base.hooks import Arguments, hook, patch
from ..record import sites

_number = 0
_lines: list[str] = []
_is_watching = False


def enter_cell(shell: Any, number: int, source: str) -> None:
    """Called before each cell. `number` counts the notebook's code cells from 1."""
    global _number, _lines, _is_watching
    _number, _lines = number, source.splitlines()
    if not _is_watching:
        _is_watching = True
        patch(shell.compile, "get_code_name", after=_rename)
        sites.add_resolver(_place_timed_cell)


def _file(stem: str, skipped: int) -> str:
    """`discover::script::notebook` reads the cell and the lines skipped back out of this name."""
    return f"{stem}_cell{_number}_after{skipped}.py"


def _skipped_before(code: str) -> int:
    """IPython drops leading blank lines, and a cell magic runs the cell without its first line."""
    body = code.strip().splitlines()
    stripped = [line.strip() for line in _lines]
    return stripped.index(body[0].strip()) if body and body[0].strip() in stripped else 0


@hook
def _rename(given: Arguments, name: str, _error: object) -> str:
    return _file(os.path.splitext(name)[0], _skipped_before(given.args[0]))


def _place_timed_cell(frame: FrameType) -> sites.Site | None:
    """`%%time` and `%%timeit` compile the rest of the cell under a name of their own."""
    magic = next((at for at, line in enumerate(_lines) if line.strip()), 0)
    is_timed = bool(_lines) and _lines[magic].startswith("%%time")
    if not is_timed or not frame.f_code.co_filename.startswith(("<timed ", "<magic-timeit")):
        return None
    return sites.Site(_file("timed", _skipped_before("\n".join(_lines[magic + 1 :]))), frame.f_lineno)
