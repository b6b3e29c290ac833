"""A child process's or a live kernel's first import of a library that the probe waits for."""

import functools
import sys
from types import ModuleType

from ..base import config
from ..base.hooks import hook
from . import stack


@stack.with_room
def import_accelerated(module: ModuleType, settings: str, first_pid: int) -> None:
    name = module.__name__
    # The journal needs the settings to tell of a fault, even one in importing the rest of the probe.
    if config.current == config.Config():
        config.load(settings)
    # The accelerators import this very library, so its empty module has to make way for them.
    registered = sys.modules.pop(name, None)
    _accelerate(name, settings, first_pid)
    loaded = __import__(name)
    if not getattr(module.__spec__, "_initializing", False):
        # This is no import statement but, say, a lazy loader. It keeps its module, and expects it filled.
        vars(module).update({"__getattr__": functools.partial(getattr, loaded), **vars(loaded)})
        if registered is module:
            sys.modules[name] = module


@hook
def _accelerate(name: str, settings: str, first_pid: int) -> None:
    from . import worker

    worker.accelerate(name, settings, first_pid)
