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

from .. import start
from ..base import journal
from . import child, forks
from .preload import RESERVED, Preloaded

IDLE_SECONDS = float(os.environ.get("ACCELRUN_WARM_IDLE_SECONDS") or 900)


class Server:
    def __init__(self, stem: str) -> None:
        self.stem = stem
        listener = os.dup(0)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self.listener: socket.socket | None = socket.socket(fileno=listener)
        self.identity = os.stat(f"{stem}.socket").st_ino
        # Close the files that were inherited from the client that started this server.
        os.closerange(3, listener)
        os.closerange(listener + 1, 1 << 16)
        while os.dup(0) < RESERVED - 1:
            pass
        start.configure(os.environ["_ACCELRUN_RUN"])
        start.prepare()
        self.preloaded = Preloaded()
        os.chdir("/")
        self.runs: dict[int, socket.socket] = {}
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
            for client in self.runs.values():
                poll.register(client, select.POLLRDHUP)
            if self.listener is not None:
                poll.register(self.listener, select.POLLIN)
            ready = dict(poll.poll(min(IDLE_SECONDS, 5) * 1000))
            if wake in ready and signal.SIGTERM in os.read(wake, 4096):
                self.retire()
            for pid, client in self.runs.items():
                if client.fileno() in ready:
                    _kill(pid)
            self.reap()
            if self.listener is not None and self.listener.fileno() in ready:
                self.greet(self.listener.accept()[0], [wake, wakeup])
            is_idle = not self.runs and time.monotonic() - self.last_active > IDLE_SECONDS
            if is_idle or not os.path.exists(f"{self.stem}.socket"):
                self.retire()

    def reap(self) -> None:
        for pid in list(self.runs):
            ended, status = os.waitpid(pid, os.WNOHANG)
            if ended:
                self.last_active = time.monotonic()
                with self.runs.pop(pid) as client, contextlib.suppress(OSError):
                    _say(client, status)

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
        if client not in self.runs.values():
            client.close()

    def start(self, client: socket.socket, request: child.Request, own_files: list[int]) -> None:
        remarks = journal.remarks()
        if pid := forks.fork():
            self.runs[pid] = client
            _give_own_group(pid)
            _say(client, pid)
            return
        try:
            signal.set_wakeup_fd(-1)
            for number in (signal.SIGCHLD, signal.SIGTERM):
                signal.signal(number, signal.SIG_DFL)
            client.settimeout(None)
            if client.recv(1):
                for other in filter(None, (client, self.listener, *self.runs.values())):
                    other.close()
                for file in own_files:
                    os.close(file)
                child.run(request, self.preloaded, remarks)
        finally:
            os._exit(125)


def _say(client: socket.socket, value: object) -> None:
    client.sendall(json.dumps(value).encode() + b"\n")


def _give_own_group(pid: int) -> None:
    """Another process founds the group, since its leader could not call `setsid`."""
    founder = os.posix_spawn("/bin/sh", ["sh", "-c", ""], {}, setpgroup=0)
    try:
        os.setpgid(pid, founder)
    finally:
        os.waitpid(founder, 0)


def _kill(pid: int) -> None:
    """The client is gone, and so nobody is left to want its run."""
    with contextlib.suppress(OSError):
        if (group := os.getpgid(pid)) != os.getpgrp():
            os.killpg(group, signal.SIGKILL)
        os.kill(pid, signal.SIGKILL)


def serve(stem: str) -> None:
    server = Server(stem)
    try:
        server.loop()
    finally:
        server.retire()
    os._exit(0)
