"""The one start-up of the probe, for every process of a run. It comes in steps, so that a process can fork
between them: `prepare` makes the patches, `load` imports, `start_gpu` starts CUDA, and `calls.begin` counts.

It asks the policy what the run needs, so that no accelerator has to.
"""

import contextlib
import sys
from collections.abc import Iterable

from . import accelerator, imports, other_libraries, policy, route
from .accelerator import Accelerator
from .base import config, cuda, journal
from .costs import measured, start_seconds
from .entries import timed
from .record import calls, children, gpu_memory, sampler, tasks
from .routes import saving

_is_prepared = False


def configure(settings: str, **changes: object) -> None:
    """A fork of the warm server calls this again, with its own run's settings."""
    config.load(settings, **changes)
    policy.choose()


def prepare() -> None:
    """Have each patch made when its module is imported, or now if it has been."""
    global _is_prepared
    if _is_prepared:
        return
    _is_prepared, settings = True, config.current
    other_libraries.attach()
    if corrects():
        saving.attach()
    if settings.profile and corrects():
        gpu_memory.turn_on()
    if settings.profile:
        children.attach()
        imports.after("sklearn.utils.parallel", tasks.attach)
    if settings.profile or not starts_gpu_first():
        # Their calls also tell whether an estimator is used inside another.
        timed.attach()
    for each in accelerator.chosen():
        each.add_routes(corrects())
        if not _replaces_its_library(each):
            each.watch_library()
        if policy.current.runs_routes:
            each.patch_upstream()
        else:
            record = {"accelerator": each.row.name, "release": each.known_release, "gpu": _measured_gpu()}
            journal.append({"kind": "forecast", **record})[1] = start_seconds(each.library)


def _measured_gpu() -> str:
    return str(measured()["machine"]["gpu"])


def starts_gpu_first() -> bool:
    """Whether upstream's launchers run the script, with the GPU started before it."""
    return policy.current.starts_gpu_first


def corrects() -> bool:
    return policy.current.corrects


def _replaces_its_library(each: Accelerator) -> bool:
    """Where the GPU waits for a call that pays, only an accelerator that can't load later does."""
    is_wanted = policy.current.runs_routes and each.row.name not in config.current.left_off
    return each.has_proxies and is_wanted and (starts_gpu_first() or each.row.loads_first)


def early() -> list[Accelerator]:
    """Those that load before the script's first line, or in a worker at the import of their library."""
    return [each for each in accelerator.chosen() if _replaces_its_library(each) and not each.is_watching]


def loadable() -> list[Accelerator]:
    """Those that may load before a fork. Of any other, only what its row lists is known to survive one."""
    off = (*config.current.left_off, *config.current.obstacles)
    return [each for each in accelerator.chosen() if each.has_proxies and each.row.name not in off]


def before_the_script() -> None:
    """For the main process, once any launcher has done its work."""
    if config.current.ahead:
        cuda.start()
    for each in early():
        each.take_as_started() if starts_gpu_first() else each.load()
    for each in loadable():
        if each.row.name in config.current.ahead:
            # The script's last run came to need it. The first call that does so now reports any failure.
            with contextlib.suppress(Exception):
                each.load()


def start_gpu(accelerators: Iterable[Accelerator]) -> str | None:
    """Start them now, unless each waits for a call that pays. Returns why one has failed."""
    for each in accelerators if starts_gpu_first() else ():
        if (obstacle := each.start()) not in (None, accelerator.NO_GPU):
            return obstacle
    return None


def new_sampler() -> sampler.Sampler:
    return sampler.Sampler(takes_imports_out_of_calls=not policy.current.runs_routes)


def late(settings: str, **changes: object) -> None:
    """Start in a process that is running already, such as a worker on a Skyward node, or start a new journal.

    An accelerator that the process has turned on by itself is taken over as it is.
    """
    configure(settings, **changes)
    calls.start_new_journal()
    prepare()
    for each in early():
        if each.row.loads_first and each.library in sys.modules and each.row.package not in sys.modules:
            route.turn_off(each, f"{each.library} was imported before its accelerator")
            each.watch_library()
        else:
            each.load()
    calls.begin()
