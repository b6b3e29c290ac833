"""Runs the user's script in this process, with its joblib batches going to the nodes."""

# mypy: disable-error-code="import-not-found,import-untyped,misc"

from __future__ import annotations

import importlib.metadata
import io
import os
import platform
import runpy
import signal
import sys
import time
import traceback
from concurrent.futures import Future
from types import FrameType
from typing import Any

import _accelrun_node as node
import cloudpickle
import skyward as sky

STOPPING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
ACCELERATED = ("sklearn.", "umap.", "hdbscan.")
#: The signal that stopped this process, once one has.
received: list[int] = []


class Stopped(BaseException):
    """A signal, as an exception, so that the machines are given back on the way out."""

    def __init__(self, number: int) -> None:
        self.signal = number


def stop(number: int, _frame: FrameType | None) -> None:
    ignore_signals()
    received.append(number)
    raise Stopped(number)


def catch_signals() -> None:
    signal.signal(signal.SIGALRM, stop)
    for number in STOPPING:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, stop)


def ignore_signals() -> None:
    """An impatient second Ctrl-C must not leave a machine running."""
    signal.setitimer(signal.ITIMER_REAL, 0)
    for number in (*STOPPING, signal.SIGALRM):
        signal.signal(number, signal.SIG_IGN)


class BatchPickler(cloudpickle.Pickler):
    """Has the node build each estimator as cuML's, where there is one."""

    def reducer_override(self, value: Any) -> Any:
        cls: Any = type(value)
        base = getattr(sys.modules.get("sklearn.base"), "BaseEstimator", ())
        is_plain = cls.__reduce_ex__ is object.__reduce_ex__ and cls.__reduce__ is object.__reduce__
        if issubclass(cls, base) and is_plain and cls.__module__.startswith(ACCELERATED):
            return node.blank, (cls,), value.__getstate__(), None, None, node.fill
        return super().reducer_override(value)


class Batches:
    """Stands between Skyward's joblib backend and its pool, to bring back each batch's calls."""

    def __init__(self, pool: Any, profile: bool) -> None:
        self.submit, self.profile = pool.start, profile
        self.calls: list[dict[str, Any]] = []
        self.gaps: set[str] = set()
        self.count = 0

    def start(self, pending: Any) -> Future[Any]:
        pickled = io.BytesIO()
        BatchPickler(pickled).dump((pending.fn, pending.args, pending.kwargs))
        task = self.submit(sky.function(node.run_batch)(pickled.getvalue(), self.profile))
        answer: Future[Any] = Future()
        task.add_done_callback(lambda done: self.settle(done, answer))
        return answer

    def settle(self, task: Future[Any], answer: Future[Any]) -> None:
        self.count += not task.cancelled()
        try:
            result, calls, gaps = task.result()
        except Exception as error:
            self.gaps.add("a batch did not finish, and its calls are lost")
            answer.set_exception(error)
        else:
            self.calls += calls
            self.gaps.update(gaps)
            answer.set_result(result)


def execute(words: list[str], timeout: float | None) -> dict[str, Any]:
    """Runs the program as `python WORDS` would, and says how it ended."""
    try:
        signal.setitimer(signal.ITIMER_REAL, timeout or 0)
        if words[0] == "-m":
            sys.argv, sys.path[0] = words[1:], os.getcwd()
            runpy.run_module(words[1], run_name="__main__", alter_sys=True)
        else:
            sys.argv, sys.path[0] = words, os.path.dirname(os.path.realpath(words[0]))
            runpy.run_path(words[0], run_name="__main__")
    except SystemExit as ending:
        if ending.code is None or isinstance(ending.code, int):
            return {"code": (ending.code or 0) & 0xFF}
        print(ending.code, file=sys.stderr)
        return {"code": 1}
    except Stopped as stopped:
        timed_out = stopped.signal == signal.SIGALRM
        return {"signal": signal.SIGTERM if timed_out else stopped.signal, "timed_out": timed_out}
    except BaseException as error:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_globals["__name__"] in (__name__, "runpy"):
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames)
        how = {"signal": signal.SIGINT} if isinstance(error, KeyboardInterrupt) else {"code": 1}
        return {**how, "exception": type(error).__name__}
    return {"code": 0}


def run(pool: Any, work: dict[str, Any], outcome: dict[str, Any]) -> None:
    batches = Batches(pool, work["profile"])
    pool.start = batches.start
    if signal.getsignal(signal.SIGINT) is stop:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    began = time.perf_counter()
    outcome["exit"] = execute(sys.argv[1:], work["timeout"])
    outcome["wall_seconds"] = time.perf_counter() - began
    ignore_signals()
    sys.stdout.flush()
    versions = {name: importlib.metadata.version(name) for name in ("scikit-learn", "skyward")}
    outcome["versions"] = {**versions, "python": platform.python_version()}
    outcome.update(calls=list(batches.calls), gaps=sorted(batches.gaps), batches=batches.count)
