"""What runs on a rented node. It travels by value, so the node needs no copy of this file."""

import contextlib
import os
import pickle
import subprocess
import sys
import tempfile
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


def run_batch(pickled: bytes, settings: str) -> tuple[Any, dict[str, bytes]]:
    """Runs one joblib batch under the probe. Returns its result, and the files of the run's folder.

    The batch is unpickled only here, after Skyward's plugin has turned the accelerator on.
    """
    from _accelrun import start

    with tempfile.TemporaryDirectory(prefix="accelrun-") as folder:
        Path(folder, "intact").touch()
        start.late(settings, folder=folder)
        function, args, kwargs = pickle.loads(pickled)
        result = function(*args, **kwargs)
        return result, {file.name: file.read_bytes() for file in Path(folder).iterdir()}
