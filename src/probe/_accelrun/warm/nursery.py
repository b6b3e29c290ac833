"""Starts a warm run's workers warm too, as forks of a copy that the run made of itself before CUDA started.

joblib and multiprocessing wait for a worker as for a child of their own. So the copy forks twice, the
process in the middle ends, and the run adopts the orphan.
"""

import contextlib
import ctypes
import fcntl
import functools
import json
import os
import resource
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, NoReturn

from ..base import interruptions
from ..base.hooks import Instead, hook, patch_later
from ..record.children import FORK_SERVER_SIGN, WORKER_SIGNS
from . import forks

_SET_NAME, _GET_NAME, _SET_SUBREAPER, _GET_SUBREAPER = 15, 16, 36, 37
#: `support/offspring.rs` knows this name.
_HELPER_NAME = b"python-helper"
_MESSAGE_BYTES = 1 << 20


class Order(NamedTuple):
    """A worker that is wanted."""

    #: What would follow `python`.
    words: list[str]
    folder: str
    variables: dict[str, str]
    #: The number that each descriptor is to have.
    numbers: list[int]


class _Link(NamedTuple):
    channel: socket.socket
    #: By these, a fork of the run and a script that has closed every descriptor are noticed.
    pid: int
    inode: int
    can_serve: Callable[[Order], bool]


#: Takes an order and the descriptors that came with it.
BecomeWorker = Callable[[Order, list[int]], NoReturn]

_link: _Link
_lock = threading.Lock()


def open_for(
    can_serve: Callable[[Order], bool], become_worker: BecomeWorker, runs_files: Iterable[int]
) -> None:
    global _link
    # A script may close every descriptor, and a low number would soon be one of its own files.
    floor = max(min(200, resource.getrlimit(resource.RLIMIT_NOFILE)[0] // 2), *runs_files) + 1
    pair = socket.socketpair(type=socket.SOCK_SEQPACKET)
    ours, theirs = (socket.socket(fileno=fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, floor)) for end in pair)
    for end in pair:
        end.close()
    if forks.fork() == 0:
        try:
            ours.close()
            _name_as_helper()
            _serve(theirs, become_worker, runs_files)
        finally:
            os._exit(0)
    theirs.close()
    _link = _Link(ours, os.getpid(), os.fstat(ours.fileno()).st_ino, can_serve)
    patch_later("multiprocessing.util", "spawnv_passfds", _for_multiprocessing)
    patch_later("joblib.externals.loky.backend.fork_exec", "fork_exec", _for_joblib)


def _name_as_helper() -> None:
    """Tells this process, but not its forks, from one that the script has left running.

    The command line cannot do that, since every process of a warm run has the server's.
    """
    prctl, name = ctypes.CDLL(None).prctl, ctypes.create_string_buffer(16)
    prctl(_GET_NAME, name, 0, 0, 0)
    prctl(_SET_NAME, _HELPER_NAME, 0, 0, 0)
    os.register_at_fork(after_in_child=functools.partial(prctl, _SET_NAME, name, 0, 0, 0))


def _serve(channel: socket.socket, become_worker: BecomeWorker, runs_files: Iterable[int]) -> None:
    on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Whoever reads from the run's pipes should not have to wait for this process too.
    null = os.open(os.devnull, os.O_RDWR)
    for number in runs_files:
        os.dup2(null, number)
    while True:
        message, files, _, _ = socket.recv_fds(channel, _MESSAGE_BYTES, forks.MOST_FILES)
        if not message:
            return
        reader, writer = os.pipe()
        if (middle := forks.fork()) == 0:
            if (worker := forks.fork()) == 0:
                for number in (reader, writer, channel.detach()):
                    os.close(number)
                signal.signal(signal.SIGINT, on_interrupt)
                order = Order(*json.loads(message))
                if any(FORK_SERVER_SIGN in word for word in order.words):
                    _name_as_helper()
                become_worker(order, files)
            os.write(writer, str(worker).encode())
            os._exit(0)
        for number in (writer, *files):
            os.close(number)
        os.waitpid(middle, 0)
        with open(reader, "rb", buffering=0) as answer:
            channel.send(answer.read(32) or b"0")


@hook
def _for_multiprocessing(_path: object, command: list[Any], files: Iterable[int]) -> Instead | None:
    return _order(command, files, {})


@hook
def _for_joblib(
    command: list[Any], files: Iterable[int], env: Mapping[str, str] | None = None
) -> Instead | None:
    return _order(command, files, env or {})


def _order(command: list[Any], files: Iterable[int], more_variables: Mapping[str, str]) -> Instead | None:
    """None has the worker started in the usual way."""
    program, *words = map(os.fsdecode, command)
    order = Order(words, os.getcwd(), {**os.environ, **more_variables}, sorted({0, 1, 2, *map(int, files)}))
    is_a_worker = program == sys.executable and any(sign in word for word in words for sign in WORKER_SIGNS)
    if not is_a_worker or os.getpid() != _link.pid or not _link.can_serve(order):
        return None
    try:
        with _lock, _adopting():
            pid = _exchange(order)
    except OSError as error:
        interruptions.pass_on(error)
        return None
    return Instead(lambda *args, **kwargs: pid) if pid else None


def _exchange(order: Order) -> int:
    if os.fstat(_link.channel.fileno()).st_ino != _link.inode:
        return 0
    try:
        socket.send_fds(_link.channel, [json.dumps(order).encode()], order.numbers)
        return int(_link.channel.recv(32) or 0)
    except BaseException:
        # An answer that is left unread would be taken for the next order's.
        _link.channel.close()
        raise


def _adopting() -> contextlib.ExitStack:
    """Within this block, the orphans among this process's descendants become its children."""
    prctl, before = ctypes.CDLL(None).prctl, ctypes.c_int()
    if prctl(_GET_SUBREAPER, ctypes.byref(before), 0, 0, 0) or prctl(_SET_SUBREAPER, 1, 0, 0, 0):
        raise OSError("this system lets no process adopt orphans")
    block = contextlib.ExitStack()
    block.callback(functools.partial(prctl, _SET_SUBREAPER, before.value, 0, 0, 0))
    return block
