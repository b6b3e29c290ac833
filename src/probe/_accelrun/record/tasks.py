"""Makes `sklearn.utils.parallel` tell its workers which line sent each task."""

import functools
from collections.abc import Iterable
from typing import Any

from ..base.hooks import Arguments, around, hook, patch
from . import calls, sites


@hook
def attach(parallel: Any) -> None:
    sites.add_task_runner(parallel._FuncWrapper.__call__.__code__)
    patch(parallel.Parallel, "__call__", _tag_each)


@hook
def _tag_each(pool: object, /, iterable: Iterable[Any]) -> Arguments:
    site, thread = sites.of_caller(), calls.local.thread
    model_call = thread.call and thread.call.model_call
    is_nested = site.is_nested or bool(thread.aside or (model_call and model_call.library))
    site = sites.Site(site.file, site.line, site.through, is_nested)
    tagged = functools.partial(around(lambda site, task: task, _tag), site)
    return Arguments((pool, map(tagged, iterable)), {})


@hook
def _tag(site: sites.Site, task: Any) -> None:
    if type(task[0]).__name__ == "_FuncWrapper":
        # The tag is a plain tuple, so that a worker without the probe can unpickle it.
        setattr(task[0], sites.TAG, tuple(site))
