"""Arranges for each patch to be applied when the module that it belongs to is imported."""

from collections.abc import Callable

from .. import accelerators, imports, saving
from ..hooks import protected
from ..record import children, estimators, other_models, tasks
from . import config, libraries


def install(is_fork_server: Callable[[], bool] = bool) -> None:
    """`is_fork_server` is asked at each call, since a fork changes its answer."""
    if config.current.on_gpu:
        imports.after("cupy", protected(libraries.load_compiler))
    imports.after("coverage.inorout", protected(libraries.hide_from_coverage))
    if not config.current.stock:
        for module in saving.CLOUDPICKLES:
            imports.after(module, protected(saving.save_methods_by_name))
    if config.current.profile or config.current.fastest:
        # `--fastest` learns from this whether a call is made inside another estimator's.
        imports.after("sklearn.base", protected(estimators.attach))
    if config.current.profile:
        other_models.attach()
        children.attach()
        imports.after("sklearn.utils.parallel", protected(tasks.attach))
    # These come last, so that an adapter's hooks go around the timers of the same function.
    for adapter in accelerators.chosen():
        if config.current.forecast:
            adapter.forecast()
        else:
            adapter.prepare()
            adapter.watch_calls(is_fork_server)
