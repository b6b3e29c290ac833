"""Shows a live kernel's reports. accelrun itself makes them from the journals, as it does for a script."""

import glob
import importlib
import json
import os
import subprocess
import tempfile

from ..base import config, interruptions
from .kernel import Kernel
from .magics import usage_error


class Reports:
    def __init__(self, kernel: Kernel) -> None:
        self._kernel, self._folder = kernel, str(config.current.folder)
        self._earlier: dict[str, bytes] = {}

    def mark(self) -> None:
        """Remember the counts as they stand. A cell's report has what is added to them."""
        self._earlier = {}
        for path in glob.glob(f"{glob.escape(self._folder)}/*.journal"):
            with interruptions.errors_ignored(), open(path, "rb") as file:
                self._earlier[os.path.basename(path)] = file.read()

    def show_cell(self, seconds: float, verifies: bool, is_long: bool) -> None:
        """Under a kernel's own `--verify`, a short cell gets a report only if it has a difference."""
        if not (verifies or is_long or (config.current.verify and self._has_new_difference())):
            return
        with tempfile.TemporaryDirectory(dir=self._folder) as earlier:
            for name, content in self._earlier.items():
                with open(f"{earlier}/{name}", "wb") as file:
                    file.write(content)
            self._show([], seconds=seconds, earlier=earlier, verifies=verifies or config.current.verify)

    def _has_new_difference(self) -> bool:
        before, mark = self._earlier, b'"kind": "difference"'
        self.mark()
        now, self._earlier = self._earlier, before
        return any(content.count(mark) > before.get(name, b"").count(mark) for name, content in now.items())

    def show_all(self, seconds: float, options: list[str]) -> None:
        self._show(options, seconds=seconds, earlier=None, verifies=config.current.verify)

    def _show(self, options: list[str], **asked: object) -> None:
        """`asked` has the other fields of `report::of_cells::Asked`."""
        question = json.dumps({"folder": self._folder, "circumstances": self._kernel.circumstances, **asked})
        command = [self._kernel.binary, "kernel", "report", *options]
        answer = subprocess.run(command, input=question.encode(), capture_output=True)
        if answer.returncode:
            raise usage_error(answer.stderr.decode(errors="replace").strip())
        importlib.import_module("IPython.display").display(json.loads(answer.stdout), raw=True)
