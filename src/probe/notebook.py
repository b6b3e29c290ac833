"""Executes a notebook in a kernel that runs under the launcher, and streams its output.

usage: notebook.py NOTEBOOK COPY|"" KERNEL-COMMAND...

Its parameters come in `_ACCELRUN_PARAMETERS`, since anyone can read a command line.
"""

from __future__ import annotations

import asyncio
import contextlib
import functools
import json
import os
import queue
import re
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any, TextIO

import nbformat
import zmq
from _accelrun.base import config, journal
from _accelrun.runtime import parameters
from _accelrun.runtime.raw_output import RawOutput
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
#: A kernel drops its output once 1,000 messages are waiting. This code, run there, lifts that limit.
_KEEP_ALL_OUTPUT = """\
(lambda thread: thread.schedule(lambda: thread.socket.set_hwm(0)))(get_ipython().kernel.iopub_thread)
"""
#: With no probe in the kernel, this has accelrun's magics do nothing.
_IGNORE_OUR_MAGICS = """\
(lambda shell: (
    shell.extension_manager.loaded.add("accelrun"),
    shell.register_magic_function(lambda line: None, "line", "accelrun"),
    shell.input_transformers_cleanup.append(lambda lines: lines["".join(lines).startswith("%%accelrun") :]),
))(get_ipython())
"""
#: On a busy machine, a kernel that is ending can write to a socket that it has closed, and log that fault.
_END_QUIETLY = f"""\
__import__("logging").getLogger("tornado.general").addFilter(
    lambda record: not (record.exc_info and getattr(record.exc_info[1], "errno", 0) == {zmq.ENOTSOCK})
)
"""
#: Without this, `subprocess.run(…, stdout=sys.stdout)` and `faulthandler.enable()` would raise.
_NUMBER_THE_STREAMS = """\
[setattr(getattr(__import__("sys"), name), "fileno", fd.__int__)
 for fd, name in [(1, "stdout"), (2, "stderr")]]
"""
#: What threads and exit handlers print after the last cell would otherwise stay in a buffer.
_FLUSH_AT_EXIT = """\
[__import__("atexit").register(getattr(__import__("sys"), name).flush) for name in ("stdout", "stderr")]
"""
#: This is what `exit()` does in a cell.
_EXIT = '__import__("IPython").get_ipython().exit_now = True'
#: The status that Python makes of the `SystemExit` that a cell has just raised.
_STATUS_OF_SYSTEM_EXIT = """\
(lambda code: code % 256 if isinstance(code, int) else int(code is not None))(
    __import__("sys").last_value.code
)
"""
#: How long a kernel's exit handlers and threads may take after the last cell.
SECONDS_TO_EXIT = 10
_CUT_SHORT = f"""\
warning: the notebook's kernel had not ended {SECONDS_TO_EXIT} s after the last cell, and was stopped
hint: have a cell wait for the threads and processes that the notebook starts\
"""
#: accelrun's statuses for wrong usage, and for a failure of its own.
USAGE, REFUSED = 2, 125


class Manager(AsyncKernelManager):  # type: ignore[misc]
    """Starts the given command, whichever kernel the notebook names."""

    @property
    def kernel_spec(self) -> Any:
        return KernelSpec(argv=[], language="python")

    def format_kernel_cmd(self, extra_arguments: list[str] | None = None) -> list[str]:
        # Without a history file, nothing of the run is left in the user's IPython profile.
        words = [*sys.argv[3:], "-f", self.connection_file, "--HistoryManager.enabled=False"]
        # What the kernel captures of a child's output it also passes on, so that would be shown twice.
        return [*words, "--IPKernelApp.capture_fd_output=False"]

    def client(self, **options: Any) -> Any:
        client = super().client(**options)
        client.context.setsockopt(zmq.RCVHWM, 0)
        # After a cell that has failed, a kernel would refuse the next request, which tells it to exit.
        execute = client.execute
        client.execute = lambda code, **given: execute(code, **{**given, "stop_on_error": False})
        return client

    async def end(self, channels: Any) -> None:
        """Have the kernel exit as a script does, at which joblib and others end their workers in good order.

        `shutdown_kernel` would interrupt and kill those workers first, and the kernel can hang over it.
        `channels` is None for a kernel that is in no state to be asked.
        """
        # What the kernel has started is accelrun's to leave or to stop, so its group gets no signal here.
        self.provisioner.pgid = None
        if channels is not None and await self.is_alive():
            channels.execute(_EXIT, silent=True)
        began = time.monotonic()
        # This sends TERM at half of the time, and KILL at its end.
        await self.finish_shutdown(waittime=1 if channels is None else 2 * SECONDS_TO_EXIT)
        if time.monotonic() - began >= SECONDS_TO_EXIT:
            print(_CUT_SHORT, file=sys.stderr)
        await self.cleanup_resources()


class Client(NotebookClient):  # type: ignore[misc]
    #: The code cell that is running, counted as in the user's file.
    number = 0
    #: The cell that is running, and the last one that was started.
    cell: Any = None
    last_cell: Any = None
    has_told_of_pictures = False
    #: The status that a cell has asked for with `exit()` or `sys.exit()`, if one has.
    exit_status: int | None = None
    #: Ends the run as the given signal would.
    stop: Callable[[int], None]
    #: By the name of each stream. There are none unless the notebook is to be saved.
    raw_outputs: dict[str, RawOutput] = {}  # noqa: RUF012

    def take_raw_output(self, name: str, text: str) -> None:
        self.show("stream", {"name": name, "text": text})
        if self.last_cell is not None:
            self.last_cell.outputs.append(nbformat.v4.new_output("stream", name=name, text=text))

    def read_raw_output(self) -> None:
        for output in self.raw_outputs.values():
            output.read()

    def watch_output(self) -> None:
        """nbclient passes over what an earlier cell's threads print, so every message is looked at here."""
        receive = self.kc.iopub_channel.get_msg
        cells: dict[str, Any] = {}

        async def get_msg(timeout: float | None = None) -> Any:
            message = await receive(timeout)
            kind, request = message["msg_type"], message["parent_header"].get("msg_id")
            self.show(kind, message["content"])
            if kind == "execute_input":
                cells[request] = self.cell
            elif kind == "stream":
                cell = cells.get(request, self.last_cell)
                if cell is not None and (cell is not self.cell or request not in cells):
                    cell.outputs.append(nbformat.v4.output_from_msg(message))
            return message

        self.kc.iopub_channel.get_msg = get_msg

    def write(self, stream: TextIO, text: str) -> None:
        try:
            print(text, end="", file=stream, flush=True)
        except BrokenPipeError:
            # The reader has gone, as `head` does. What is still to come goes nowhere.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            self.stop(signal.SIGPIPE)

    def show(self, kind: str, content: dict[str, Any]) -> None:
        if kind == "stream":
            self.write(sys.stderr if content["name"] == "stderr" else sys.stdout, content["text"])
        elif kind in ("execute_result", "display_data"):
            if "text/plain" in content["data"]:
                self.write(sys.stdout, content["data"]["text/plain"] + "\n")
            is_picture = any(form.startswith("image/") for form in content["data"])
            if is_picture and not sys.argv[2] and not self.has_told_of_pictures:
                self.has_told_of_pictures = True
                self.write(
                    sys.stderr, "accelrun: to keep the notebook's pictures, pass --save-notebook FILE\n"
                )
        elif kind == "error":
            text = "\n".join(content["traceback"])
            self.write(sys.stderr, (text if sys.stderr.isatty() else _COLOUR.sub("", text)) + "\n")

    async def run_unseen(self, *expressions: str) -> Any:
        """Run code of our own, take in all that the kernel has printed up to its end, and give the results.

        Sent as a cell, it would be taken for the user's.
        """
        request = self.kc.execute("", silent=True, user_expressions={each: each for each in expressions})
        reply = await self.async_wait_for_reply(request)
        while True:
            try:
                message = await self.kc.iopub_channel.get_msg(1)
            except queue.Empty:
                await self._async_check_alive()
                continue
            is_idle = message["content"].get("execution_state") == "idle"
            if is_idle and message["parent_header"].get("msg_id") == request:
                return reply["content"].get("user_expressions")

    def note_exit(self, execute_reply: Any, **_: object) -> None:
        """To IPython, the argument says whether to keep the kernel. A number or a message is Python's."""
        for payload in execute_reply["content"].get("payload", ()):
            if payload["source"] == "ask_exit":
                argument = payload["keepkernel"]
                if isinstance(argument, str):
                    self.write(sys.stderr, argument + "\n")
                    self.exit_status = 1
                else:
                    self.exit_status = argument % 256 if type(argument) is int else 0

    async def run_cell(self, cell: Any, index: int, is_in_the_file: bool) -> None:
        if cell.cell_type != "code":
            return
        self.number += is_in_the_file
        module = "__import__('_accelrun.notebooks.batch').notebooks.batch"
        code = f"{module}.enter_cell(get_ipython(), {self.number}, {cell.source!r})"
        await self.run_unseen(code if "_ACCELRUN_RUN" in os.environ else "None")
        self.cell = self.last_cell = cell
        try:
            await self.async_execute_cell(cell, index, self.code_cells_executed + 1)
        except CellExecutionError as error:
            if error.ename != "SystemExit":
                raise
            results = await self.run_unseen(_STATUS_OF_SYSTEM_EXIT)
            self.exit_status = int(results[_STATUS_OF_SYSTEM_EXIT]["data"]["text/plain"])
        finally:
            self.read_raw_output()
            self.cell = None

    async def take_remaining_output(self) -> None:
        with contextlib.suppress(queue.Empty):
            while True:
                await self.kc.iopub_channel.get_msg(0)


async def execute(notebook: Any, added: Any, folder: str, scratch: str) -> int:
    """`added` is a cell that the file does not have. Returns an exit status, or minus a signal."""
    # The sockets lie in a private folder, since TCP would be open to every user of the machine.
    manager = Manager(transport="ipc", ip=f"{scratch}/socket", connection_file=f"{scratch}/kernel")
    # nbclient gives up on a cell's output after `iopub_timeout` seconds, which a slow reader would exceed.
    client = Client(notebook, km=manager, timeout=None, startup_timeout=600, iopub_timeout=10**8)
    stopped = []

    def stop(number: int) -> None:
        stopped.append(number)
        # Python pays no heed to SIGPIPE.
        process.send_signal(signal.SIGTERM if number == signal.SIGPIPE else number)

    client.stop, client.on_cell_executed = stop, client.note_exit
    names = ("stdout", "stderr") if sys.argv[2] else ()
    client.raw_outputs = {name: RawOutput(functools.partial(client.take_raw_output, name)) for name in names}
    pipes = {name: output.kernels_end for name, output in client.raw_outputs.items()}
    await manager.start_kernel(cwd=folder, env={**os.environ, "_ACCELRUN_MAIN": "1"}, **pipes)
    process = manager.provisioner.process
    status, ending, is_idle = 0, None, False
    try:
        await client.async_start_new_kernel_client()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, stop, number)
        client.reset_execution_trackers()
        client.watch_output()
        await client.run_unseen(_KEEP_ALL_OUTPUT, _END_QUIETLY, _NUMBER_THE_STREAMS, _FLUSH_AT_EXIT)
        if "_ACCELRUN_RUN" not in os.environ:
            await client.run_unseen(_IGNORE_OUR_MAGICS)
        for index, cell in enumerate(notebook.cells):
            if not stopped and client.exit_status is None:
                await client.run_cell(cell, index, cell is not added)
        status, is_idle = client.exit_status or 0, True
    except CellExecutionError:
        status, ending, is_idle = 1, f"The notebook stopped in code cell {client.number}.", True
    except (DeadKernelError, RuntimeError):
        status, ending = process.poll() or 1, None if stopped else "The notebook's kernel died."
    finally:
        await manager.end(client.kc if is_idle else None)
        client.read_raw_output()
        if client.kc is not None:
            await client.take_remaining_output()
            client.kc.stop_channels()
    if ending:
        print(ending, file=sys.stderr)
    return -stopped[0] if stopped else status


def read(path: str) -> Any:
    with open(path, "rb") as file:
        return nbformat.reads(json.dumps(json.load(file)), as_version=4)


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
    given = os.environ.pop("_ACCELRUN_PARAMETERS")
    notebook = read(path)
    try:
        values = parameters.read(json.loads(os.fsencode(given)))
    except ValueError as error:
        print(f"error: {error}\nhint: write each parameter as `name: value`", file=sys.stderr)
        if settings := os.environ.get("_ACCELRUN_RUN"):
            # Otherwise accelrun would take it that RAPIDS had failed to start.
            config.load(settings)
            journal.clear_marker("unstarted")
        return USAGE
    added = parameters.inject(notebook, values, nbformat.v4.new_code_cell()) if values else None
    # A socket's path holds 107 bytes.
    parent = "/tmp" if len(os.fsencode(tempfile.gettempdir())) > 60 else None
    with tempfile.TemporaryDirectory(prefix="accelrun-kernel-", dir=parent) as scratch:
        status = asyncio.run(execute(notebook, added, os.path.dirname(os.path.abspath(path)), scratch))
    try:
        if copy:
            save(notebook, copy)
    except OSError as error:
        print(f"error: cannot write {copy}: {error.strerror}", file=sys.stderr)
        print("hint: make room there, or give --save-notebook another place", file=sys.stderr)
        status = status or REFUSED
    if status < 0:
        if -status != signal.SIGKILL:
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    return status


if __name__ == "__main__":
    sys.exit(main())
