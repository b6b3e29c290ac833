"""Begins a run inside a live kernel. Each accelerator starts when its library is first imported."""

import atexit
import fcntl
import functools
import glob
import json
import os
import re
import shutil
import sys
import tempfile
from types import ModuleType
from typing import Any

from .. import imports, route, start
from ..base import config, cuda, interruptions
from ..record import calls
from ..record.sampler import Sampler
from ..runtime import triggers, worker
from . import earlier_imports
from .kernel import Kernel

#: `profile::journal` knows a kernel's folder within a run's by this.
FOLDER_PREFIX = "accelrun-kernel-"
_SUBCLASS = re.compile(
    r"(?m)^\s*(class\s+\w+\s*\(([^():]*[,.\s])?(DataFrame|Series)\s*[,)]|(import|from)\s+geopandas\b)"
)
_LOSES_ITS_TYPE = "the notebook has its own kind of DataFrame or Series, which would lose its type on the GPU"

#: The open files whose locks say that this kernel still needs its folder and its environment.
_held: list[Any] = []


@functools.cache
def say(message: str) -> None:
    """Each message is given once."""
    print(f"accelrun: {message}", file=sys.stderr)


def begin(kernel: Kernel, shell: Any) -> Sampler | None:
    """Returns the sampler, which is stopped, if calls are recorded."""
    given = json.loads(os.environ["_ACCELRUN_RUN"])
    settings = json.dumps({**given, "folder": _new_folder(given["folder"]), "in_kernel": True})
    os.environ["_ACCELRUN_RUN"] = settings
    if kernel.users_python:
        os.environ["_ACCELRUN_USERS_PYTHON"] = kernel.users_python
    if kernel.lease:
        _hold(kernel.lease)
    start.configure(settings)
    calls.make_main()
    start.prepare()
    earlier_imports.take_over(shell.user_ns, say)
    for each in start.early():
        for name in () if each.is_loaded else worker.triggers_of(each):
            if name not in sys.modules:
                imports.intercept(name, functools.partial(_on_import, settings))
    calls.begin()
    _say_if_cuda_failed()
    if not config.current.profile:
        return None
    sampler = start.new_sampler()
    sampler.start()
    sampler.stop()
    return sampler


def _on_import(settings: str, module: ModuleType, _execute: object) -> None:
    triggers.import_accelerated(module, settings, os.getpid())
    _say_if_cuda_failed()


def _say_if_cuda_failed() -> None:
    if (error := cuda.wait().error) and config.current.check_cuda and calls.in_main_process():
        say(f"CUDA could not start ({error}), so calls run on the CPU. `!accelrun doctor` may say why")


def _new_folder(parent: str | None) -> str:
    """Within a run's folder it stays for that run's report. Elsewhere, dead kernels' folders are removed."""
    for folder in () if parent else glob.glob(f"{glob.escape(tempfile.gettempdir())}/{FOLDER_PREFIX}*"):
        with interruptions.errors_ignored(), open(f"{folder}/in-use", "r+") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            shutil.rmtree(folder)
    folder = tempfile.mkdtemp(prefix=FOLDER_PREFIX, dir=parent)
    for name in ("intact", "lock"):
        open(f"{folder}/{name}", "w").close()
    # Under its last name it is locked from the start, so that no other kernel takes it for a dead one's.
    _hold(f"{folder}/lock")
    os.rename(f"{folder}/lock", f"{folder}/in-use")
    if not parent:
        atexit.register(_remove, folder)
    return folder


def _remove(folder: str) -> None:
    if calls.in_main_process():
        shutil.rmtree(folder, ignore_errors=True)


def _hold(path: str) -> None:
    with interruptions.errors_ignored():
        _held.append(open(path))  # noqa: SIM115
        fcntl.flock(_held[-1], fcntl.LOCK_SH | fcntl.LOCK_NB)


def look_for_subclasses(source: str) -> None:
    """As `discover::script::local` does for a whole script, before the cell runs."""
    for each in start.early() if _SUBCLASS.search(source) and start.corrects() else ():
        if each.library == "pandas" and not each.is_loaded:
            route.turn_off(each, _LOSES_ITS_TYPE)
            say(f"pandas stays on the CPU: {_LOSES_ITS_TYPE}")
        elif each.library == "pandas":
            say(
                "on the GPU, this cell's kind of DataFrame or Series loses its type. To keep it, move the "
                "class or the import into the first cell that imports pandas, and restart the kernel"
            )
