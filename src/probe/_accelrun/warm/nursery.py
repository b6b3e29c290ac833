"""Starts a run's workers as forks of the *nursery*, a process that has loaded RAPIDS and not started CUDA.

A warm run's nursery is a copy of the run. A cold run's is a new Python, which loads while the run does.

joblib and multiprocessing wait for a worker as for a child of their own. So the nursery forks twice, the
process in the middle ends, and the run adopts the orphan.
"""

import array
import atexit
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
from ..record import calls, ownership
from ..record.children import FORK_SERVER_SIGN, WORKER_SIGNS
from . import forks

_SET_DEATH_SIGNAL, _SET_NAME, _GET_NAME, _SET_SUBREAPER, _GET_SUBREAPER = 1, 15, 16, 36, 37
#: `support/offspring.rs` knows this name.
_HELPER_NAME = b"python-helper"
_MESSAGE_BYTES = 1 << 20
#: The bits of signals 32 and 33, which `posix_spawn` leaves ignored in its child.
_GLIBCS_OWN_SIGNALS = 0b11 << 31


class Order(NamedTuple):
    """A worker that is wanted."""

    #: What would follow `python`.
    words: list[str]
    folder: str
    variables: dict[str, str]
    #: The number that each descriptor is to have.
    numbers: list[int]
    #: What `inherited` gave in the run.
    state: str


class _Link(NamedTuple):
    channel: socket.socket
    #: By these, a fork of the run and a script that has closed every descriptor are noticed.
    pid: int
    inode: int


class Service(NamedTuple):
    can_serve: Callable[[Order], bool]
    #: Takes an order and the descriptors that came with it.
    become_worker: Callable[[Order, list[int]], NoReturn]


_link: _Link
_lock = threading.Lock()


def fork(service: Service, runs_files: list[int]) -> None:
    with _open_channel(runs_files) as channel:
        if forks.fork() == 0:
            try:
                _link.channel.close()
                _name_as_helper()
                # Whoever reads from the run's pipes should not have to wait for this process too.
                null = os.open(os.devnull, os.O_RDWR)
                for number in runs_files:
                    os.dup2(null, number)
                _serve(channel, service)
            finally:
                os._exit(0)


def spawn() -> None:
    """If it fails, workers start in the usual way."""
    script = os.path.join(ownership.PROBE_FOLDER, "nursery.py")
    with contextlib.suppress(OSError), _open_channel([2]) as channel:
        streams = [(os.POSIX_SPAWN_OPEN, number, os.devnull, os.O_RDWR, 0) for number in range(3)]
        os.set_inheritable(channel.fileno(), True)
        words = [sys.executable, script, str(channel.fileno())]
        os.posix_spawn(words[0], words, {**os.environ, "_ACCELRUN_MAIN": "server"}, file_actions=streams)


def serve_as_spawned(number: int, load: Callable[[], Service]) -> NoReturn:
    try:
        _name_as_helper()
        # A short run may end while this one is still loading.
        ctypes.CDLL(None).prctl(_SET_DEATH_SIGNAL, signal.SIGKILL, 0, 0, 0)
        channel = socket.socket(fileno=number)
        channel.set_inheritable(False)
        forks.clear_descriptors(but=number)
        _serve(channel, load())
    finally:
        os._exit(0)


def inherited() -> str:
    """The state that a child takes from this process, beside its files, folder and variables."""
    with open("/proc/self/status", "rb") as status, open("/proc/self/limits", "rb") as limits:
        fields = dict(line.split(b":", 1) for line in status)
        kept = [fields.get(name) for name in (b"Umask", b"Uid", b"Gid", b"Groups")]
        ignored = int(fields.get(b"SigIgn", b"0"), 16) & ~_GLIBCS_OWN_SIGNALS
        return repr((kept, ignored, limits.read(), os.sched_getaffinity(0), os.nice(0), os.getpgid(0)))


def _open_channel(runs_files: list[int]) -> socket.socket:
    """Returns the nursery's end. From now on, workers are ordered through the other."""
    global _link
    # A script may close every descriptor, and a low number would soon be one of its own files.
    floor = max(min(200, resource.getrlimit(resource.RLIMIT_NOFILE)[0] // 2), *runs_files) + 1
    pair = socket.socketpair(type=socket.SOCK_SEQPACKET)
    ours, theirs = (socket.socket(fileno=fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, floor)) for end in pair)
    for end in pair:
        end.close()
    # Python would warn of an open socket at exit.
    atexit.register(ours.detach)
    _link = _Link(ours, os.getpid(), os.fstat(ours.fileno()).st_ino)
    patch_later("multiprocessing.util", "spawnv_passfds", _for_multiprocessing)
    patch_later("joblib.externals.loky.backend.fork_exec", "fork_exec", _for_joblib)
    return theirs


def _name_as_helper() -> None:
    """Tells this process, but not its forks, from one that the script has left running.

    The command line cannot do that, since every process of a warm run has the server's.
    """
    prctl, name = ctypes.CDLL(None).prctl, ctypes.create_string_buffer(16)
    prctl(_GET_NAME, name, 0, 0, 0)
    prctl(_SET_NAME, _HELPER_NAME, 0, 0, 0)
    os.register_at_fork(after_in_child=functools.partial(prctl, _SET_NAME, name, 0, 0, 0))


def _serve(channel: socket.socket, service: Service) -> None:
    on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
    while True:
        message, files, _, _ = socket.recv_fds(channel, _MESSAGE_BYTES, forks.MOST_FILES)
        if not message:
            return
        if not service.can_serve(order := Order(*json.loads(message))):
            # The run starts the worker in the usual way, and waits for it to close these.
            for number in files:
                os.close(number)
            channel.send(b"0")
            continue
        reader, writer = os.pipe()
        if (middle := forks.fork()) == 0:
            if (worker := forks.fork()) == 0:
                for number in (reader, writer, channel.detach()):
                    os.close(number)
                signal.signal(signal.SIGINT, on_interrupt)
                if any(FORK_SERVER_SIGN in word for word in order.words):
                    _name_as_helper()
                service.become_worker(order, files)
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
    is_a_worker = program == sys.executable and any(sign in word for word in words for sign in WORKER_SIGNS)
    if not is_a_worker or os.getpid() != _link.pid:
        return None
    numbers = sorted({0, 1, 2, *map(int, files)})
    order = Order(words, os.getcwd(), {**os.environ, **more_variables}, numbers, inherited())
    try:
        with calls.starting_up(for_workers=True), _lock, _adopting():
            pid = _exchange(order)
    except OSError as error:
        interruptions.pass_on(error)
        return None
    return Instead(lambda *args, **kwargs: pid) if pid else None


def _exchange(order: Order) -> int:
    if os.fstat(_link.channel.fileno()).st_ino != _link.inode:
        return 0
    try:
        # The nursery may have died, and the script may have asked to be ended by SIGPIPE.
        files = socket.SOL_SOCKET, socket.SCM_RIGHTS, array.array("i", order.numbers)
        _link.channel.sendmsg([json.dumps(order).encode()], [files], socket.MSG_NOSIGNAL)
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
