"""Arranges for each patch to be applied when the module that it belongs to is imported."""

from collections.abc import Callable

from .. import accelerators, imports
from ..guard import protected
from ..placement import Mode
from ..record import children, estimators, tasks
from . import config, libraries


def install(mode: Callable[[], Mode] = Mode) -> None:
    """`mode` gives the process's mode, which a fork can change."""
    if config.current.on_gpu:
        imports.after("cupy", protected(libraries.load_compiler))
    for adapter in accelerators.chosen():
        adapter.prepare()
        adapter.watch_calls(mode)
    if config.current.profile:
        imports.after("subprocess", protected(children.attach))
        imports.after("sklearn.base", protected(estimators.attach))
        imports.after("sklearn.utils.parallel", protected(tasks.attach))
