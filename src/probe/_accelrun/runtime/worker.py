"""Accelerates a child process, at its first import of an accelerated library."""

import atexit
import gc
import itertools
import os
import sys

from .. import accelerators, imports
from ..accelerators.base import BaseAdapter
from ..hooks import hook, protected
from ..record import calls, crashes, gpu_memory, journal
from . import config, cuda, flags, open_files, patches, spread

_loaded: list[BaseAdapter] = []
_is_prepared = _is_fork_server = False


def accelerate(module: str, first_pid: int) -> None:
    """Load the accelerator that `module` calls for, after those that come before it in the parent."""
    if not _is_prepared:
        _prepare(first_pid)
    adapters = accelerators.loaded_early()
    wanted = next((at for at, adapter in enumerate(adapters) if module in _triggers(adapter)), -1)
    pending = [adapter for adapter in adapters[: wanted + 1] if adapter not in _loaded]
    for name in itertools.chain(*map(_triggers, pending)):
        imports.cancel(name)
    collects = gc.isenabled()
    # As in the main process, collections among what these imports make would free nothing.
    gc.disable()
    try:
        for adapter in pending:
            with calls.starting_up(), flags.warnings_set_aside():
                _load(adapter)
            gc.freeze()
    finally:
        if collects:
            gc.enable()


def start_warm(words: list[str]) -> None:
    """For a worker that has its imports already. It starts CUDA at its first GPU call, if it makes one."""
    global _is_fork_server
    _is_fork_server = _has_a_fork_servers_command(words)
    os.register_at_fork(after_in_child=protected(_leave_fork_server))
    for adapter in accelerators.chosen():
        adapter.placer.ask(lambda: _is_fork_server, starts_late=True)
    protected(crashes.watch)(str(os.getpid()))
    calls.start()


def _has_a_fork_servers_command(words: list[str]) -> bool:
    return any("multiprocessing.forkserver import" in word for word in words)


def _triggers(adapter: BaseAdapter) -> list[str]:
    return [*adapter.row.imports, *filter(None, [adapter.row.package])]


def _prepare(first_pid: int) -> None:
    global _is_prepared, _is_fork_server
    _is_prepared = True
    # A fork server's children have its command line too, and differ only in their process id.
    _is_fork_server = _has_a_fork_servers_command(sys.orig_argv) and os.getpid() == first_pid
    if _is_fork_server:
        os.register_at_fork(after_in_child=protected(_leave_fork_server))
    patches.install(lambda: _is_fork_server)
    protected(crashes.watch)(str(os.getpid()))
    calls.start()
    atexit.register(protected(open_files.call_on_each), "flush")
    # Here the script's own modules are frozen too, and have to be released as usual.
    atexit.register(gc.unfreeze)


def _load(adapter: BaseAdapter) -> None:
    is_waiting = _is_fork_server or config.current.fastest
    if not is_waiting:
        spread.start_cuda()
    try:
        adapter.stand_by() if config.current.fastest else adapter.load()
    except Exception as error:
        _give_up(adapter, error)
        return
    _loaded.append(adapter)
    adapter.report_if_unseen(" in a child process")
    if not is_waiting:
        _connect(adapter)


def _connect(adapter: BaseAdapter) -> None:
    device = cuda.wait()
    try:
        if cuda.usable():
            with gpu_memory.counted_afterwards():
                adapter.connect()
        elif config.current.check_cuda:
            journal.tell("note", f"CUDA could not start in a child process: {device.error}")
    except Exception as error:
        _give_up(adapter, error)


def _give_up(adapter: BaseAdapter, error: Exception) -> None:
    why = journal.describe(error)
    journal.tell("gap", f"a child process ({sys.executable}) could not load {adapter.row.name}: {why}")


@hook
def _leave_fork_server() -> None:
    global _is_fork_server
    if _is_fork_server:
        _is_fork_server = False
        for adapter in () if config.current.fastest else _loaded:
            spread.start_cuda()
            with flags.warnings_set_aside():
                _connect(adapter)
