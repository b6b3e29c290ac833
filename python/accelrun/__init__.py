"""The IPython extension `%load_ext accelrun`. Its code comes from the binary, so the two always match."""

from __future__ import annotations

import importlib
import importlib.metadata
import os
import subprocess
import sys


def load_ipython_extension(shell: object) -> None:
    files = importlib.metadata.files("accelrun") or ()
    binary = os.path.abspath(next(str(file.locate()) for file in files if file.name == "accelrun"))
    if "_accelrun" not in sys.modules:
        answer = subprocess.run([binary, "kernel", "runtime"], capture_output=True)
        problem = answer.stderr.decode(errors="replace").strip() if answer.returncode else None
        if problem or sys.version_info < (3, 10):
            raise importlib.import_module("IPython.core.error").UsageError(
                problem or "this takes Python 3.10"
            )
        folder = os.fsdecode(answer.stdout).rstrip("\n")
        sys.path.insert(0, folder)
        try:
            importlib.import_module("_accelrun")
        finally:
            sys.path.remove(folder)
    importlib.import_module("_accelrun.notebooks.live").load_extension(shell, binary)
