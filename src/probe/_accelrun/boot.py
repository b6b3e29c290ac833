"""Decides, as a process starts, what part it plays in the run.

Nothing heavy is imported here: most child processes never touch an accelerated library.
"""

import os
import sys

from . import imports

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType

#: The imports that call for each accelerator.
TRIGGERS = {
    "cudf": ("pandas", "cudf"),
    "cuml": ("sklearn", "umap", "hdbscan", "cuml"),
}
#: The run's settings as JSON, read before the script can change its environment.
settings = ""


def start() -> None:
    global settings
    if settings:
        return
    settings = os.environ["_ACCELRUN_RUN"]
    role = os.environ.pop("_ACCELRUN_MAIN", None)
    if role == "server":
        return
    if role:
        from . import main

        main.prepare(settings)
        return
    for names in TRIGGERS.values():
        for name in names:
            imports.intercept(name, _first_import)
    imports.before_search("torch", _before_torch)


def _before_torch() -> None:
    from . import hooks

    hooks.provide_linker()


def _first_import(module: "ModuleType", execute: "Callable[[ModuleType], None]") -> None:
    from . import worker

    # The accelerators import this very library, so its empty module has to make way for them.
    name = module.__name__
    del sys.modules[name]
    worker.accelerate(settings, next(key for key, names in TRIGGERS.items() if name in names))
    __import__(name)
