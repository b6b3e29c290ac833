"""Executes a notebook in a kernel that runs under the launcher, and streams its output.

usage: notebook.py NOTEBOOK COPY|"" KERNEL-COMMAND...
"""

from __future__ import annotations

import asyncio
import json
import os
import re
import shutil
import signal
import sys
import tempfile
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class Manager(AsyncKernelManager):  # type: ignore[misc]
    """Starts the given command, whichever kernel the notebook names."""

    @property
    def kernel_spec(self) -> Any:
        return KernelSpec(argv=[], language="python")

    def format_kernel_cmd(self, extra_arguments: list[str] | None = None) -> list[str]:
        # Without a history file, nothing of the run is left in the user's IPython profile.
        return [*sys.argv[3:], "-f", self.connection_file, "--HistoryManager.enabled=False"]


class Client(NotebookClient):  # type: ignore[misc]
    number = 0

    def process_message(self, msg: dict[str, Any], cell: Any, cell_index: int) -> Any:
        kind, content = msg["msg_type"], msg["content"]
        if kind == "stream":
            stream = sys.stderr if content["name"] == "stderr" else sys.stdout
            print(content["text"], end="", file=stream, flush=True)
        elif kind == "execute_result" and "text/plain" in content["data"]:
            print(content["data"]["text/plain"], flush=True)
        elif kind == "error":
            text = "\n".join(content["traceback"])
            print(text if sys.stderr.isatty() else _COLOUR.sub("", text), file=sys.stderr)
        return super().process_message(msg, cell, cell_index)

    async def async_execute_cell(self, cell: Any, *args: Any, **kwargs: Any) -> Any:
        if cell.cell_type == "code":
            self.number += 1
            if "_ACCELRUN_RUN" in os.environ:
                module = "__import__('_accelrun.runtime.kernel').runtime.kernel"
                code = f"{module}.enter_cell(get_ipython(), {self.number}, {cell.source!r})"
                await self.async_wait_for_reply(self.kc.execute(code, silent=True))
        return await super().async_execute_cell(cell, *args, **kwargs)


async def execute(notebook: Any, folder: str, scratch: str) -> int:
    """Returns an exit status, or minus the signal to end with."""
    # The sockets lie in a private folder, since TCP would be open to every user of the machine.
    manager = Manager(transport="ipc", ip=f"{scratch}/socket", connection_file=f"{scratch}/kernel")
    client = Client(notebook, km=manager, timeout=None, startup_timeout=600)
    stopped = []

    def stop(number: int) -> None:
        stopped.append(number)
        process.send_signal(number)

    await manager.start_kernel(cwd=folder, env={**os.environ, "_ACCELRUN_MAIN": "1"})
    process = manager.provisioner.process
    status = 0
    try:
        await client.async_start_new_kernel_client()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, stop, number)
        client.reset_execution_trackers()
        for index, cell in enumerate(notebook.cells):
            if not stopped:
                await client.async_execute_cell(cell, index, client.code_cells_executed + 1)
    except CellExecutionError:
        print(f"The notebook stopped in code cell {client.number}.", file=sys.stderr)
        status = 1
    except (DeadKernelError, RuntimeError):
        print("The notebook's kernel died.", file=sys.stderr)
        status = process.poll() or 1
    finally:
        if client.kc is not None:
            client.kc.stop_channels()
        await manager.shutdown_kernel()
    return -stopped[0] if stopped else status


def read(path: str) -> Any:
    """Read a notebook in any of the encodings that `support::files::decode` takes."""
    with open(path, "rb") as file:
        content = file.read()
    try:
        fields = json.loads(content)
    except UnicodeDecodeError:
        fields = json.loads(content.decode("cp1252", errors="replace"))
    return nbformat.reads(json.dumps(fields), as_version=4)


def save(notebook: Any, path: str) -> None:
    """Replace the file in one step, so that it may be the notebook that was read."""
    path = os.path.realpath(path)
    partial = f"{path}.{os.getpid()}.partial"
    try:
        with open(partial, "w", encoding="utf-8") as file:
            if os.path.exists(path):
                shutil.copymode(path, partial)
            nbformat.write(notebook, file)
        os.replace(partial, path)
    finally:
        if os.path.exists(partial):
            os.unlink(partial)


def main() -> int:
    path, copy = sys.argv[1:3]
    notebook = read(path)
    # A socket's path holds 107 bytes.
    parent = "/tmp" if len(os.fsencode(tempfile.gettempdir())) > 60 else None
    with tempfile.TemporaryDirectory(prefix="accelrun-kernel-", dir=parent) as scratch:
        status = asyncio.run(execute(notebook, os.path.dirname(os.path.abspath(path)), scratch))
    if copy:
        save(notebook, copy)
    if status < 0:
        if -status != signal.SIGKILL:
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    return status


if __name__ == "__main__":
    sys.exit(main())
