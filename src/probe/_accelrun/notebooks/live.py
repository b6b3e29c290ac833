"""A kernel that somebody works in, cell by cell."""

import json
import os
import sys
from time import perf_counter
from typing import Any

from .. import imports, policy
from ..base import config
from ..base.hooks import hook, patch
from ..record import calls
from . import installing, magics, memory, starting
from .cells import Cells
from .kernel import VARIABLE, Kernel
from .reports import Reports

#: A cell that takes longer gets a line beneath it.
LEAST_SECONDS = 1.0


def join_the_kernel() -> None:
    """For a process that is about to become a kernel. Its own extensions and start-up files come later."""
    # A server can also start the kernels of other environments.
    if os.path.realpath(json.loads(os.environ[VARIABLE])["prefix"]) == os.path.realpath(sys.prefix):
        imports.after("ipykernel.kernelapp", _await_the_shell)


def _await_the_shell(module: Any) -> None:
    patch(module.IPKernelApp, "init_extensions", _attach)


@hook
def _attach(app: Any) -> None:
    kernel = Kernel.from_variable()
    live = Live(app.shell, kernel.notice, kernel.pending and [kernel.binary, *kernel.pending])
    if kernel.pending is None:
        live.begin(kernel)


def load_extension(shell: Any, binary: str) -> None:
    """For `%load_ext accelrun`."""
    if "accelrun" in shell.magics_manager.magics["line"]:
        return
    if calls.has_begun():
        # The kernel is part of a run, such as `accelrun papermill`, which has the report.
        magics.register(shell, report=lambda _: None, set_quiet=lambda _: None)
        return
    kernel = installing.prepare([binary, "kernel", "prepare", f"--python={sys.executable}"])
    Live(shell).begin(kernel)


class Live:
    def __init__(self, shell: Any, notice: str | None = None, pending: list[str] | None = None) -> None:
        self._shell, self._cells = shell, Cells(shell, renames=False)
        #: What the first cell has to say, and the command that it has to run if RAPIDS is not ready.
        self._notice, self._pending = notice, pending
        self._reports: Reports | None = None
        self._is_quiet = False
        #: A magic may run a cell within a cell.
        self._open_cells = 0
        self._mode, self._is_the_users = policy.CellMode(), False
        self._began = self._seconds_in_cells = 0.0
        magics.register(shell, self._show_all, self._set_quiet)
        shell.events.register("pre_run_cell", self._before_cell)
        shell.events.register("post_run_cell", self._after_cell)

    def begin(self, kernel: Kernel) -> None:
        self._sampler = starting.begin(kernel, self._shell)
        self._reports = Reports(kernel)

    def _set_quiet(self, is_quiet: bool) -> None:
        self._is_quiet = is_quiet

    def _show_all(self, options: list[str]) -> None:
        if self._reports is None:
            raise magics.usage_error("there is no report, since RAPIDS could not be installed")
        self._reports.show_all(self._seconds_in_cells, options)

    def _before_cell(self, cell: Any) -> None:
        self._open_cells += 1
        if self._open_cells > 1:
            return
        # An editor runs cells of its own, which it keeps out of the history.
        self._is_the_users = cell.store_history
        if self._is_the_users:
            self._get_ready()
        memory.postpone_collection()
        self._cells.enter(len(self._shell.history_manager.input_hist_raw), cell.raw_cell)
        self._mode = magics.mode_of(cell.raw_cell) or policy.CellMode()
        if self._reports is not None:
            starting.look_for_subclasses(cell.raw_cell)
            policy.enter_cell(self._mode)
            self._reports.mark()
            calls.count_as_a_worker(False)
            self._began = perf_counter()
            if self._sampler:
                self._sampler.resume()

    def _get_ready(self) -> None:
        notice, pending, self._notice, self._pending = self._notice, self._pending, None, None
        if notice:
            starting.say(notice)
        if pending:
            try:
                self.begin(installing.prepare(pending))
            except Exception as error:
                starting.say(f"{error}. This kernel runs on the CPU")

    def _after_cell(self, _result: object) -> None:
        # The cell that has loaded the extension was not seen to begin.
        was_open, self._open_cells = self._open_cells > 0, max(self._open_cells - 1, 0)
        if self._open_cells or self._reports is None:
            return
        seconds = perf_counter() - self._began if was_open else 0.0
        if self._sampler:
            self._sampler.stop()
        self._seconds_in_cells += seconds
        # What a widget's callback does between cells runs beside their time, as a worker's calls do.
        calls.count_as_a_worker(True)
        policy.enter_cell(policy.CellMode())
        memory.give_back()
        is_long = seconds > LEAST_SECONDS and config.current.profile and not self._is_quiet
        if was_open and self._is_the_users:
            self._reports.show_cell(seconds, self._mode.verifies, is_long)
