"""What runs on a rented node. It travels by value, so the node needs no copy of this file."""

# mypy: disable-error-code="import-not-found,import-untyped"

from __future__ import annotations

import contextlib
import importlib
import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

CHUNK = 1 << 20


def serve(binary: bytes, command: list[str], job: bytes) -> Iterator[bytes]:
    """Gives the job to accelrun's agent, and yields what that answers."""
    with tempfile.TemporaryDirectory(prefix="accelrun-") as folder, tempfile.TemporaryFile() as errors:
        program = Path(folder, "accelrun")
        program.write_bytes(binary)
        program.chmod(0o700)
        # Skyward's bootstrap leaves uv there, and the plugins' packages in this interpreter.
        path = os.pathsep.join([os.environ.get("PATH", os.defpath), os.path.expanduser("~/.local/bin")])
        variables = {**os.environ, "PATH": path, "ACCELRUN_PYTHON": sys.executable}
        pipe = subprocess.PIPE
        # Leaving this block closes the agent's stdin, which ends a script that still runs.
        with subprocess.Popen(
            [program, *command], stdin=pipe, stdout=pipe, stderr=errors, env=variables
        ) as agent:
            assert agent.stdin and agent.stdout
            with contextlib.suppress(BrokenPipeError):
                agent.stdin.write(job)
                agent.stdin.flush()
            while part := os.read(agent.stdout.fileno(), CHUNK):
                yield part
        if agent.returncode:
            errors.seek(0)
            said = errors.read(4096).decode(errors="replace")
            raise RuntimeError(f"accelrun ended with status {agent.returncode} on the node: {said}")


def blank(cls: Any) -> Any:
    """An empty estimator: cuML's, where it has one for this class.

    cuml.accel replaces `sklearn.svm.SVC`, and a pickle names `sklearn.svm._classes.SVC`. Left alone,
    every estimator of a search would arrive as scikit-learn's own, and never touch the GPU.
    """
    estimator = cls.__new__(cls)
    parts = cls.__module__.split(".")
    public = importlib.import_module(".".join(parts[: 2 if parts[0] == "sklearn" else 1]))
    proxy: Any = getattr(public, cls.__name__, None)
    if getattr(proxy, "_cpu_class", None) is not cls:
        return estimator
    wrapped = proxy.__new__(proxy)
    wrapped._cpu, wrapped._gpu, wrapped._synced = estimator, None, False
    return wrapped


def fill(estimator: Any, state: Any) -> None:
    vars(estimator).get("_cpu", estimator).__setstate__(state)


@contextlib.contextmanager
def counting(calls: dict[tuple[str, str], dict[str, Any]]) -> Iterator[None]:
    """Counts at the profiler's two entry points. Its own results take a failed call for a good one."""
    from cuml.accel import profilers
    from cuml.internals.interop import UnsupportedOnGPU

    depth = 0

    def entry(function: str) -> dict[str, Any]:
        origin = "nested" if depth else "user"
        counts = dict.fromkeys(["gpu_calls", "gpu_seconds", "cpu_calls", "cpu_seconds", "failed_calls"], 0)
        fresh = {"accelerator": "cuml", "function": function, "origin": origin, "reasons": [], "errors": []}
        return calls.setdefault((function, origin), {**fresh, **counts})

    def tracker(device: str) -> Any:
        @contextlib.contextmanager
        def track(function: str, reason: str | None = None) -> Iterator[None]:
            nonlocal depth
            call, start = entry(function), time.perf_counter()
            depth += 1
            try:
                yield
            except UnsupportedOnGPU:
                raise
            except Exception as error:
                call["failed_calls"] += 1
                call["errors"] = [f"{type(error).__name__}: {error}"[:300]]
                raise
            finally:
                depth -= 1
            call[f"{device}_calls"] += 1
            call[f"{device}_seconds"] += time.perf_counter() - start
            if reason and reason not in call["reasons"]:
                call["reasons"].append(reason)

        return track

    originals = profilers.track_gpu_call, profilers.track_cpu_call
    profilers.track_gpu_call, profilers.track_cpu_call = tracker("gpu"), tracker("cpu")
    try:
        yield
    finally:
        profilers.track_gpu_call, profilers.track_cpu_call = originals


def run_batch(pickled: bytes, profile: bool) -> tuple[Any, list[dict[str, Any]], list[str]]:
    """One joblib batch: its result, its calls, and why calls may be missing.

    It is unpickled only here, after Skyward's plugin has turned cuml.accel on.
    """
    calls: dict[tuple[str, str], dict[str, Any]] = {}
    gaps = []
    with contextlib.ExitStack() as stack:
        try:
            if profile:
                stack.enter_context(counting(calls))
        except (ImportError, AttributeError) as error:
            gaps.append(f"the calls of this cuML cannot be counted ({error})")
        function, args, kwargs = pickle.loads(pickled)
        result = function(*args, **kwargs)
    # `set_output` and its like only change settings.
    return result, [call for call in calls.values() if ".set_" not in call["function"]], gaps
