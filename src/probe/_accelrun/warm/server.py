"""Holds the imports, and forks a fresh process for each run.

One JSON value a line. The server greets with "ready". The client sends a request, with its open
files attached to a first byte. The answer is the run's process id, or "cold" or "stale" for a run
that has to do without. After the client's go-ahead the run starts, and its wait status follows.
"""

import contextlib
import json
import os
import select
import signal
import socket
import struct
import time
from dataclasses import dataclass

from .. import start
from ..base import journal
from . import child, forks
from .preload import Preloaded

IDLE_SECONDS = float(os.environ.get("ACCELRUN_WARM_IDLE_SECONDS") or 900)
#: As in `support/offspring.rs`. A run with `--keep-children` has none.
_MARK = "_ACCELRUN_ID"


@dataclass
class Run:
    """The server waits for its two processes only when the client has hung up. So their numbers, by which the
    client knows the run's groups, are no other process's until then."""

    pid: int
    client: socket.socket
    founder: int
    keeps_children: bool
    is_reported: bool = False
    is_abandoned: bool = False

    def attend(self, has_hung_up: bool) -> bool:
        """Tell the client of the run's end, and stop a run that nobody wants. Returns whether it is over."""
        ending = os.waitid(os.P_PID, self.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        self.is_abandoned |= has_hung_up
        if ending is None:
            if has_hung_up:
                self.kill()
        elif self.is_abandoned:
            for pid in (self.pid, self.founder):
                os.waitpid(pid, 0)
            self.client.close()
            return True
        elif not self.is_reported:
            self.is_reported = True
            with contextlib.suppress(OSError):
                _say(self.client, ending.si_status << (8 if ending.si_code == os.CLD_EXITED else 0))
        return False

    def kill(self) -> None:
        os.kill(self.pid, signal.SIGKILL)
        for group in () if self.keeps_children else (self.founder, self.pid):
            with contextlib.suppress(OSError):
                os.killpg(group, signal.SIGKILL)


class Server:
    def __init__(self, stem: str) -> None:
        self.stem = stem
        listener = os.dup(0)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self.listener: socket.socket | None = socket.socket(fileno=listener)
        self.identity = os.stat(f"{stem}.socket").st_ino
        forks.clear_descriptors(but=listener)
        start.configure(os.environ["_ACCELRUN_RUN"])
        start.prepare()
        self.preloaded = Preloaded()
        os.chdir("/")
        self.runs: list[Run] = []
        self.last_active = time.monotonic()

    def retire(self) -> None:
        """Take no more runs. Those under way go on to their end."""
        if self.listener is not None:
            with contextlib.suppress(OSError):
                # By now these files may belong to a newer server.
                if os.stat(f"{self.stem}.socket").st_ino == self.identity:
                    for kind in ("ready", "json", "socket"):
                        os.unlink(f"{self.stem}.{kind}")
            self.listener.close()
            self.listener = None

    def loop(self) -> None:
        wake, wakeup = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        signal.set_wakeup_fd(wakeup)
        for number in (signal.SIGCHLD, signal.SIGTERM):
            signal.signal(number, lambda *_: None)
        os.close(os.open(f"{self.stem}.ready", os.O_CREAT, 0o600))
        while self.listener is not None or self.runs:
            poll = select.poll()
            poll.register(wake, select.POLLIN)
            for run in self.runs:
                if not run.is_abandoned:
                    poll.register(run.client, select.POLLRDHUP)
            if self.listener is not None:
                poll.register(self.listener, select.POLLIN)
            ready = dict(poll.poll(min(IDLE_SECONDS, 5) * 1000))
            if wake in ready and signal.SIGTERM in os.read(wake, 4096):
                self.retire()
            for run in list(self.runs):
                if run.attend(has_hung_up=run.client.fileno() in ready):
                    self.runs.remove(run)
                    self.last_active = time.monotonic()
            if self.listener is not None and self.listener.fileno() in ready:
                self.greet(self.listener.accept()[0], [wake, wakeup])
            is_idle = not self.runs and time.monotonic() - self.last_active > IDLE_SECONDS
            if is_idle or not os.path.exists(f"{self.stem}.socket"):
                self.retire()

    def clients(self) -> list[socket.socket]:
        return [run.client for run in self.runs]

    def greet(self, client: socket.socket, own_files: list[int]) -> None:
        files: list[int] = []
        try:
            client.settimeout(2)
            _, user, _ = struct.unpack("3i", client.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
            if user != os.geteuid():
                raise PermissionError
            _say(client, "ready")
            files = socket.recv_fds(client, 1, forks.MOST_FILES)[1]
            with client.makefile("rb") as reader:
                request = child.Request(json.loads(reader.readline()), files)
            if self.preloaded.is_stale_for(request.variables):
                self.retire()
                _say(client, "stale")
            elif self.preloaded.has_any_of(request.files):
                _say(client, "cold")
            else:
                self.start(client, request, own_files)
        except (OSError, ValueError):
            pass
        for file in files:
            os.close(file)
        if client not in self.clients():
            client.close()

    def start(self, client: socket.socket, request: child.Request, own_files: list[int]) -> None:
        remarks = journal.remarks()
        if pid := forks.fork():
            # Another process founds the group, since its leader could not call `setsid`.
            founder = os.posix_spawn("/bin/sh", ["sh", "-c", ""], {}, setpgroup=0)
            self.runs.append(Run(pid, client, founder, keeps_children=_MARK not in request.variables))
            os.setpgid(pid, founder)
            _say(client, pid)
            return
        try:
            signal.set_wakeup_fd(-1)
            for number in (signal.SIGCHLD, signal.SIGTERM):
                signal.signal(number, signal.SIG_DFL)
            client.settimeout(None)
            if client.recv(1):
                for other in filter(None, (client, self.listener, *self.clients())):
                    other.close()
                for file in own_files:
                    os.close(file)
                child.run(request, self.preloaded, remarks)
        finally:
            os._exit(125)


def _say(client: socket.socket, value: object) -> None:
    client.sendall(json.dumps(value).encode() + b"\n")


def serve(stem: str) -> None:
    server = Server(stem)
    try:
        server.loop()
    finally:
        server.retire()
    os._exit(0)
