"""A policy decides whether a call takes a route. There is one for each mode, and it is chosen here."""

import contextlib
import os
from typing import NamedTuple

from ..base import config
from .default import OnCpu, Policy, Stock
from .fastest import Fastest, FastestCell
from .forecast import Forecast


class CellMode(NamedTuple):
    """What one cell of a notebook asks for, beyond the run's own settings."""

    verifies: bool = False
    is_fastest: bool = False
    is_on_cpu: bool = False


current = _of_the_run = Policy()
_mode, _run_verifies = CellMode(), False


def choose() -> None:
    global current, _of_the_run, _mode, _run_verifies
    settings = config.current
    policy = Fastest() if settings.fastest else Stock() if settings.stock else Policy()
    current = _of_the_run = Forecast(policy) if settings.forecast else policy
    _mode, _run_verifies = CellMode(), settings.verify


def enter_cell(mode: CellMode) -> None:
    """Workers outlive a cell. They read its mode from a symbolic link, which takes a microsecond."""
    if mode != _mode:
        _take(mode)
        with contextlib.suppress(OSError):
            os.symlink("".join(str(int(each)) for each in mode), f"{config.current.folder}/next-mode")
            os.replace(f"{config.current.folder}/next-mode", f"{config.current.folder}/mode")


def follow_the_cell() -> None:
    """For a kernel's worker process, before each call."""
    with contextlib.suppress(OSError):
        mode = CellMode(*(each == "1" for each in os.readlink(f"{config.current.folder}/mode")))
        if mode != _mode:
            _take(mode)


def _take(mode: CellMode) -> None:
    global current, _mode
    current, _mode = _of_the_run, mode
    config.change(verify=_run_verifies or mode.verifies)
    if mode.is_on_cpu and _of_the_run.runs_routes:
        current = OnCpu(_of_the_run)
    elif mode.is_fastest and type(_of_the_run) is Policy:
        current = FastestCell()
