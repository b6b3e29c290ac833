"""The kernel of `accelrun NOTEBOOK`, whose report comes when the whole notebook has run."""

import functools
from typing import Any

from .. import policy
from ..base import journal
from . import magics
from .cells import Cells


def enter_cell(shell: Any, number: int, source: str) -> None:
    """Called before each cell. `number` counts the notebook's code cells from 1."""
    _cells_of(shell).enter(number, source)
    mode = magics.mode_of(source) or policy.CellMode()
    if mode.verifies:
        journal.tell(
            "note", f"to verify a notebook's calls, as cell {number} asks, pass --verify to accelrun"
        )
    policy.enter_cell(mode._replace(verifies=False))


@functools.cache
def _cells_of(shell: Any) -> Cells:
    magics.register(shell, report=lambda _: None, set_quiet=lambda _: None)
    return Cells(shell, renames=True)
