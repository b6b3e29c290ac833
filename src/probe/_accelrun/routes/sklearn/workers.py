"""Starts no more of joblib's workers than scikit-learn has tasks for.

A worker takes seconds to load RAPIDS, at its first task. With idle ones around, the three folds of each
`cross_val_score` would go to three that have yet to do so.
"""

import itertools
import sys
import threading
from collections.abc import Iterable, Iterator
from typing import Any

from ...base.hooks import Arguments, hook, patch_later
from ...record import calls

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
    return Arguments((pool, itertools.chain(first, rest)), {})


def _raising(error: Exception) -> Iterator[Any]:
    yield from ()
    raise error


@hook
def _forget(*_: object) -> None:
    _local.tasks = None


@hook
def _fewer_workers(n_jobs: int, **options: Any) -> Arguments:
    """joblib adds workers to those that it has, when a later call wants more."""
    executor = getattr(sys.modules["joblib.externals.loky.reusable_executor"], "_executor", None)
    wanted = max(getattr(_local, "tasks", None) or n_jobs, getattr(executor, "_max_workers", 1))
    return Arguments((min(n_jobs, wanted),), options)
