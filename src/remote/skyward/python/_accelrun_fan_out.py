"""Runs the user's script in this process, with its joblib batches going to the nodes."""

# mypy: disable-error-code="import-not-found,import-untyped,misc"

import importlib.metadata
import io
import json
import platform
import signal
import sys
import time
import uuid
from concurrent.futures import Future
from pathlib import Path
from types import FrameType
from typing import Any

import _accelrun_node as node
import cloudpickle
import skyward as sky
from _accelrun.routes.sklearn import pickling
from _accelrun.runtime import flags, program

STOPPING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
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

    def __init__(self, file: io.BytesIO, libraries: list[str]) -> None:
        super().__init__(file)
        self.libraries = libraries

    def reducer_override(self, value: Any) -> Any:
        cls: Any = type(value)
        base = getattr(sys.modules.get("sklearn.base"), "BaseEstimator", ())
        is_plain = cls.__reduce_ex__ is object.__reduce_ex__ and cls.__reduce__ is object.__reduce__
        if issubclass(cls, base) and is_plain and cls.__module__.partition(".")[0] in self.libraries:
            return pickling.new_estimator, (cls,), value.__getstate__(), None, None, pickling.set_state
        return super().reducer_override(value)


class Batches:
    """Stands between Skyward's joblib backend and its pool, to bring back each batch's calls."""

    def __init__(self, pool: Any, work: dict[str, Any]) -> None:
        self.submit, self.settings, self.records = pool.start, work["probe"], Path(work["records"])
        self.gaps: set[str] = set()
        self.count = 0

    def start(self, pending: Any) -> Future[Any]:
        pickled = io.BytesIO()
        libraries = [name for row in self.settings["accelerators"] for name in row["imports"]]
        BatchPickler(pickled, libraries).dump((pending.fn, pending.args, pending.kwargs))
        task = self.submit(sky.function(node.run_batch)(pickled.getvalue(), json.dumps(self.settings)))
        answer: Future[Any] = Future()
        task.add_done_callback(lambda done: self.settle(done, answer))
        return answer

    def settle(self, task: Future[Any], answer: Future[Any]) -> None:
        self.count += not task.cancelled()
        try:
            result, files = task.result()
        except Exception as error:
            self.gaps.add("a batch did not finish, and its calls are lost")
            answer.set_exception(error)
        else:
            self.keep(files)
            answer.set_result(result)

    def keep(self, files: dict[str, bytes]) -> None:
        """Puts a batch's journals where accelrun reads them. The node has no say in their names."""
        try:
            if files.pop("intact", None) is None:
                self.gaps.add("a node could not write down all of its calls")
            for journal in files.values():
                # The rest of the file is padding, which would add up over thousands of batches.
                (self.records / f"{uuid.uuid4().hex}.journal").write_bytes(journal.rstrip(b"\0"))
        except OSError as error:
            self.gaps.add(f"a batch's calls could not be saved ({error.strerror})")


def describe_exit(ending: BaseException | None) -> dict[str, Any]:
    """Shows how the script ended as Python would, and returns that as a `report::Exit`."""
    if isinstance(ending, Stopped):
        timed_out = ending.signal == signal.SIGALRM
        return {"signal": signal.SIGTERM if timed_out else ending.signal, "timed_out": timed_out}
    status = program.exit_status(ending)
    how = {"code": status} if status >= 0 else {"signal": -status}
    if ending is None or isinstance(ending, SystemExit):
        return how
    program.show(ending)
    return {**how, "exception": type(ending).__name__}


def run(pool: Any, work: dict[str, Any], output: dict[str, Any]) -> None:
    batches = Batches(pool, work)
    pool.start = batches.start
    if signal.getsignal(signal.SIGINT) is stop:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    began = time.perf_counter()
    # Python put the driver's folder first, where the script's belongs.
    del sys.path[0]
    signal.setitimer(signal.ITIMER_REAL, work["timeout"] or 0)
    output["exit"] = describe_exit(program.run(flags.leading(sys.orig_argv[1:]) + sys.argv[1:]))
    output["wall_seconds"] = time.perf_counter() - began
    ignore_signals()
    sys.stdout.flush()
    versions = {name: importlib.metadata.version(name) for name in ("scikit-learn", "skyward")}
    output["versions"] = {**versions, "python": platform.python_version()}
    output.update(gaps=sorted(batches.gaps), batches=batches.count)
