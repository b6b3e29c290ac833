"""Accelerates a child process or a live kernel, at its first import of an accelerated library."""

import atexit
import functools
import gc
import os
import sys

from .. import accelerator, imports, start
from ..accelerator import Accelerator
from ..base import cuda, journal, messages
from ..base.hooks import hook
from ..record import calls, crashes
from . import open_files


def accelerate(module: str, settings: str, first_pid: int) -> None:
    if not calls.has_begun():
        start.configure(settings)
        start.prepare()
        # A fork server's children have its command line too, and differ only in their process id.
        begin(sys.orig_argv if os.getpid() == first_pid else [])
        atexit.register(open_files.call_on_each, "flush")
        # Here the script's own modules are frozen too, and have to be released as usual.
        atexit.register(gc.unfreeze)
    load_for(module)


def load_for(module: str) -> None:
    """Load the accelerator that `module` calls for, after those that come before it."""
    chosen = accelerator.chosen()
    last = next((at for at, each in enumerate(chosen) if module in triggers_of(each)), -1)
    wanted = [each for each in chosen[: last + 1] if each.has_proxies and not each.is_loaded]
    for name in (name for each in wanted for name in triggers_of(each)):
        imports.cancel(name)
    for each in filter(start.early().__contains__, wanted):
        with calls.starting_up(), accelerator.collector_held():
            _load(each)
            # A kernel's own objects would be frozen too, and would then never give their memory back.
            if not calls.in_main_process():
                gc.freeze()


def begin(words: list[str]) -> None:
    """Count from now on. `words` are the process's command line."""
    if any("multiprocessing.forkserver import" in word for word in words):
        cuda.leave_to_children()
        os.register_at_fork(after_in_child=functools.partial(_start_in_a_child, os.getpid()))
    crashes.watch(str(os.getpid()))
    calls.begin()


def triggers_of(each: Accelerator) -> list[str]:
    return [*each.row.imports, *filter(None, [each.row.package])]


def _load(each: Accelerator) -> None:
    try:
        if start.starts_gpu_first() and not cuda.is_left_to_children():
            accelerator.start_cuda()
        each.load()
    except Exception as error:
        why = messages.quote(error)
        who = "the kernel" if calls.in_main_process() else f"a child process ({sys.executable})"
        journal.tell("incomplete", f"{who} could not load {each.row.name}: {why}")
        return
    if not cuda.is_left_to_children():
        start.start_gpu([each])


@hook
def _start_in_a_child(fork_server: int) -> None:
    if os.getppid() == fork_server:
        start.start_gpu(each for each in start.early() if each.is_loaded)
