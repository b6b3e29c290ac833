"""Works on a job's parts side by side: in threads where the work needs no GIL, and otherwise in forks."""

import contextlib
import gc
import os
import pickle
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NoReturn, TypeVar

from ..base import config, quiet
from ..record import calls
from ..route import Refused
from . import inheritance
from .noted_warnings import HELPER, warnings_noted

_T = TypeVar("_T")
#: Each fork is given at least so many seconds of work, since it takes some hundredths to make one.
LEAST_SECONDS_EACH = 0.08
#: Each thread is given at least so many rows, since the steps between two of NumPy's need the GIL.
LEAST_ROWS_EACH = 100_000
MOST_CORES = 32


def count() -> int:
    """A worker has one core to itself, as other workers have the rest."""
    return 1 if calls.local.thread.worker else min(config.current.cores, MOST_CORES)


def forks_for(seconds: float) -> int:
    return max(1, min(count(), int(seconds / LEAST_SECONDS_EACH)))


def slices(length: int, parts: int) -> list[slice]:
    return [slice(length * part // parts, length * (part + 1) // parts) for part in range(parts)]


def in_threads(work: Callable[[Any], _T], parts: Sequence[Any]) -> Iterator[_T]:
    """The results in order. Only a few are held at a time."""
    if count() == 1 or len(parts) == 1:
        yield from map(work, parts)
        return
    with ThreadPoolExecutor(count(), HELPER, _step_aside) as pool:
        for start in range(0, len(parts), 4 * count()):
            yield from pool.map(work, parts[start : start + 4 * count()])


@contextlib.contextmanager
def meanwhile(work: Callable[[], _T]) -> Iterator[Callable[[], _T]]:
    """Gives a function that waits for the result. An error of `work` comes before any of the block's."""
    if count() == 1:
        result = work()
        yield lambda: result
        return
    with ThreadPoolExecutor(1, HELPER, _step_aside) as pool:
        future = pool.submit(work)
        try:
            yield future.result
        except Exception:
            future.result()
            raise


def _step_aside() -> None:
    thread = calls.local.thread
    thread.aside = "rewriting"


def threads_for(rows: int) -> int:
    return max(1, min(count(), rows // LEAST_ROWS_EACH))


def in_forks(work: Callable[[Any], _T], parts: Sequence[Any]) -> list[_T]:
    """`work` must have no side effect, and have its data on the host. This process takes the first part."""
    with contextlib.ExitStack() as forks:
        pipes = [forks.enter_context(_fork(work, part)) for part in parts[1:]]
        return [work(parts[0]), *_results(pipes)]


def _results(pipes: Iterable[Any]) -> Iterator[Any]:
    for pipe in pipes:
        try:
            yield pickle.Unpickler(pipe).load()
        except (EOFError, pickle.UnpicklingError):
            raise Refused("it raised or warned for some of its data") from None


@contextlib.contextmanager
def _fork(work: Callable[[Any], Any], part: Any) -> Iterator[Any]:
    """The fork hears no signal, since the script's handlers are not to run twice. It is ended from here."""
    reading, writing = os.pipe()
    with open(reading, "rb") as pipe:
        child, mask = 0, signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        try:
            with inheritance.left_on_the_gpu(), quiet.ignoring(None, DeprecationWarning):
                child = os.fork()
            if child == 0:
                _work_and_exit(work, part, reading, writing)
        finally:
            os.close(writing)
            if not child:
                signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        try:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            yield pipe
        finally:
            # Where the script ignores SIGCHLD, the system may have reaped it, and its id is then not ours.
            with contextlib.suppress(ChildProcessError):
                if os.waitpid(child, os.WNOHANG)[0] == 0:
                    os.kill(child, signal.SIGKILL)
                    os.waitpid(child, 0)


def _work_and_exit(work: Callable[[Any], Any], part: Any, reading: int, writing: int) -> NoReturn:
    try:
        os.close(reading)
        # A collection could run the finalisers of the script's objects, or free the GPU's memory.
        gc.disable()
        with warnings_noted() as messages:
            result = work(part)
        if not messages:
            with open(writing, "wb") as pipe:
                pickle.dump(result, pipe, pickle.HIGHEST_PROTOCOL)
    finally:
        os._exit(0)
