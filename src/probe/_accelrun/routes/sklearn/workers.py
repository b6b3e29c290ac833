"""Starts no more of joblib's workers than scikit-learn has tasks for, and notes which frames they are sent.

A worker takes a second or more to start the GPU, at its first task. With idle ones around, the three folds
of each `cross_val_score` would go to three that have yet to do so.
"""

import functools
import itertools
import sys
import threading
from collections.abc import Iterable, Iterator
from typing import Any

from ... import accelerator
from ...base.hooks import Arguments, around, hook, patch_later
from ...record import calls
from .. import saving

#: With more tasks than this, all workers start.
MOST_TASKS = 32
_local = threading.local()


def attach() -> None:
    patch_later("sklearn.utils.parallel", "Parallel.__call__", _count_tasks, _forget)
    patch_later("joblib._parallel_backends", "get_memmapping_executor", _fewer_workers)


@hook
def _count_tasks(pool: Any, /, iterable: Iterable[Any]) -> Arguments | None:
    if pool.n_jobs in (None, 1) or pool._managed_backend:
        return None
    # Tasks must be made no sooner than joblib makes them. And it can't add workers while others are busy.
    is_usual = pool.pre_dispatch in ("2*n_jobs", "2 * n_jobs", "all") and not pool.return_generator
    if not is_usual or calls.local.thread.worker:
        return None
    first, rest, most = (
        [],
        iter(iterable),
        min(sys.modules["joblib"].effective_n_jobs(pool.n_jobs), MOST_TASKS),
    )
    try:
        for task in itertools.islice(rest, most):
            first.append(task)
    except Exception as error:
        rest = _raising(error)
    _local.tasks = len(first) if len(first) < most else None
    noted = functools.partial(
        around(lambda _, task: task, _note_frames), saving.task_arguments.setdefault(id(pool), {})
    )
    return Arguments((pool, map(noted, itertools.chain(first, rest))), {})


@hook
def _note_frames(known: dict[int, saving.TaskArgument], task: Any) -> None:
    function, args, kwargs = task
    # A script may use scikit-learn's pool for tasks of its own, and change a frame between two of them.
    if str(getattr(function, "__module__", "")).startswith("sklearn.model_selection."):
        for value in (*args, *kwargs.values()):
            if accelerator.bare(value) is not value:
                known.setdefault(id(value), saving.TaskArgument(value))


def _raising(error: Exception) -> Iterator[Any]:
    yield from ()
    raise error


@hook
def _forget(given: Arguments, *_: object) -> None:
    saving.task_arguments.pop(id(given.args[0]), None)
    _local.tasks = None


@hook
def _fewer_workers(n_jobs: int, **options: Any) -> Arguments:
    """joblib adds workers to those that it has, when a later call wants more."""
    executor = getattr(sys.modules["joblib.externals.loky.reusable_executor"], "_executor", None)
    wanted = max(getattr(_local, "tasks", None) or n_jobs, getattr(executor, "_max_workers", 1))
    return Arguments((min(n_jobs, wanted),), options)
