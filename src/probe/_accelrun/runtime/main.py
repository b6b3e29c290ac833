"""The run's main process: what happens before the launcher loads RAPIDS, and after."""

import atexit
import contextlib
import functools
import gc
import os
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType, ModuleType

from .. import accelerator, imports, start
from ..base import config, cuda, journal, quiet
from ..base.hooks import hook
from ..record import calls, crashes, gpu_memory, sites
from . import flags, open_files, program, stack

#: accelrun's status for "could not do its job".
REFUSED = 125
_path_is_clean = False
#: Open from Python's start until the launcher has loaded RAPIDS.
_loading = contextlib.ExitStack()


def prepare(settings: str) -> None:
    start.configure(settings)
    calls.make_main()
    _loading.enter_context(quiet.warnings_set_aside())
    # Importing RAPIDS makes a million lasting objects, and collections among them free nothing.
    gc.disable()
    start.prepare()
    for row in config.current.accelerators if start.starts_gpu_first() else ():
        if row.launcher and row.package:
            imports.before_search(row.package, _begin_loading)
            imports.intercept(row.package, _load)


@stack.with_room
def _load(module: ModuleType, execute: Callable[[ModuleType], None]) -> None:
    execute(module)


@hook
def _begin_loading() -> None:
    clean_path()
    cuda.start()


def clean_path() -> None:
    """Drop the folder that Python put first for the launcher, or for the entry script."""
    global _path_is_clean
    first = sys.orig_argv[1 + len(flags.leading(sys.orig_argv[1:]))]
    ours = os.getcwd() if first == "-m" else os.path.dirname(first)
    if not _path_is_clean and os.path.realpath(sys.path[0]) == os.path.realpath(ours):
        del sys.path[0]
    _path_is_clean = True


def check_cuda() -> None:
    if not (config.current.on_gpu and start.starts_gpu_first()):
        return
    cuda.start()
    device = cuda.wait()
    if device.name is not None:
        journal.tell("gpu", device.name)
    elif device.error is not None:
        journal.tell("no_cuda", device.error)
        if config.current.check_cuda:
            os._exit(REFUSED)


def run(words: list[str]) -> BaseException | None:
    """Run the program and wait for its threads. Returns the exception that ended it."""
    journal.clear_marker("unstarted")
    journal.append({"kind": "started", "at": time.time()})
    crashes.watch("main")
    early, given = _early_variables(), flags.leading(words)
    shows_prompt = "-i" in given
    if filename := {"-c": "<string>", "-": "<stdin>"}.get(words[len(given)]):
        sites.add_resolver(functools.partial(_site_in, filename))
    with contextlib.ExitStack() as exits:
        calls.begin()
        if config.current.profile:
            samples = start.new_sampler()
            samples.start()
            exits.callback(samples.stop)
            exits.callback(gpu_memory.note)
        ending = program.run(words)
        if ending is not None and (shows_prompt or not isinstance(ending, SystemExit)):
            _note_exception(ending)
            ending = program.show(ending)
        if not shows_prompt:
            join_threads()
    _note_late_variables(early)
    if calls.in_main_process() and not shows_prompt:
        journal.append({"kind": "ended", "at": time.time()})
    # Under `-i`, the prompt decides how the process ends.
    return None if shows_prompt else ending


def _site_in(filename: str, frame: FrameType) -> sites.Site | None:
    return sites.Site(filename, frame.f_lineno) if frame.f_code.co_filename == filename else None


@hook
def _note_exception(ending: BaseException) -> None:
    if calls.in_main_process():
        journal.tell("exception", type(ending).__name__)


def _early_variables() -> dict[str, str]:
    """The variables that CUDA, BLAS and the accelerators have read before the script's first line."""
    names = ["CUDA_VISIBLE_DEVICES", "SCIPY_ARRAY_API"]
    names += [name for each in accelerator.chosen() for name in each.early_variables]
    if not any(each.has_proxies for each in accelerator.chosen()):
        return {name: os.environ[name] for name in names[:1] if name in os.environ}
    return {name: os.environ[name] for name in os.environ if name in names or name.endswith("_NUM_THREADS")}


@hook
def _note_late_variables(early: dict[str, str]) -> None:
    for name, _ in sorted(_early_variables().items() - early.items()) if config.current.on_gpu else ():
        if not start.starts_gpu_first():
            journal.tell("not_ahead", "")
        elif config.current.accelerators:
            journal.tell("late_variable", name)


def join_threads() -> None:
    """Wait for the script's threads as Python does at exit, but while `__main__` is still the script's."""
    with contextlib.suppress(KeyboardInterrupt):
        getattr(threading, "_shutdown", lambda: None)()


def _restore(main: ModuleType, argv: list[str]) -> None:
    sys.modules["__main__"] = main
    sys.argv[:] = argv


def under_launcher(entry: str) -> None:
    clean_path()
    check_cuda()
    start.before_the_script()
    # The launchers rewrite sys.argv. The true words follow the entry script and `--`.
    at = sys.orig_argv.index(entry)
    gc.freeze()
    gc.enable()
    _loading.close()
    atexit.register(open_files.call_on_each, "flush")
    has_table = "--profile" in sys.orig_argv[:at]
    ending = run(flags.leading(sys.orig_argv[1:]) + sys.orig_argv[at + 2 :])
    # The launcher puts its own `__main__` and argv[0] back on its way out.
    later = flags.before_prompt if sys.flags.interactive else atexit.register
    later(functools.partial(_restore, sys.modules["__main__"], list(sys.argv)))
    for each in accelerator.chosen() if has_table else ():
        each.silence_launcher()
    # The launcher restores argv[0] in whichever list it finds, and the script may have emptied it.
    sys.argv = sys.argv or [""]
    if isinstance(ending, KeyboardInterrupt):
        # It has been shown already. It is raised again so that Python ends itself with SIGINT.
        sys.excepthook = lambda *_: None
        raise KeyboardInterrupt
    if isinstance(ending, SystemExit):
        raise ending
    if ending is not None:
        raise SystemExit(1)
