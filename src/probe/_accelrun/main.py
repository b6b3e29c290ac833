"""The run's main process: what happens before the launcher loads RAPIDS, and after."""

from __future__ import annotations

import atexit
import contextlib
import functools
import gc
import os
import sys
import threading
import time
from types import ModuleType

from . import calls, config, cuda, flags, hooks, imports, journal, open_files, program, tables

#: accelrun's status for "could not do its job".
REFUSED = 125
_path_is_clean = False
#: Open from Python's start until the launcher has loaded RAPIDS.
_loading = contextlib.ExitStack()


def prepare(settings: str) -> None:
    config.load(settings)
    _loading.enter_context(flags.warnings_set_aside())
    calls.become_main()
    # Importing RAPIDS makes a million lasting objects, and collections among them free nothing.
    gc.disable()
    hooks.lay()
    for accelerator in config.current.accelerators:
        imports.before_search(accelerator, _begin_loading)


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
    if not config.current.on_gpu:
        return
    cuda.start()
    cuda.wait()
    if cuda.device_name is not None:
        journal.tell("gpu", cuda.device_name)
    elif cuda.error is not None:
        journal.tell("no_cuda", cuda.error)
        if config.current.check_cuda:
            os._exit(REFUSED)


def run(words: list[str]) -> BaseException | None:
    """Run the program and wait for its threads. Returns the exception that ended it."""
    journal.clear_marker("unstarted")
    journal.append({"kind": "started", "at": time.time()})
    main = program.new_main()
    ending, early = None, _early_variables()
    shows_prompt = "-i" in flags.leading(words)
    with contextlib.ExitStack() as stack:
        for accelerator in config.current.accelerators:
            stack.enter_context(tables.stand_in(accelerator))
        calls.live = True
        try:
            program.run(words, main)
        except BaseException as error:
            ending = error
        # Outside the handler, so that no exception counts as being handled.
        if ending is not None and (shows_prompt or not isinstance(ending, SystemExit)):
            if calls.in_main_process:
                journal.tell("exception", type(ending).__name__)
            program.show(ending)
        if not shows_prompt:
            join_threads()
    if config.current.accelerators:
        for name, _ in sorted(_early_variables() - early):
            journal.tell("late_variable", name)
    # Under `-i`, the prompt decides how the process ends.
    return None if shows_prompt else ending


def _early_variables() -> set[tuple[str, str]]:
    """Those that CUDA, BLAS and cuDF have read before the script's first line."""
    names = ("CUDA_VISIBLE_DEVICES", "CUDF_PANDAS_RMM_MODE", "SCIPY_ARRAY_API")
    return {item for item in os.environ.items() if item[0] in names or item[0].endswith("_NUM_THREADS")}


def join_threads() -> None:
    """Python does this first as it exits. Here the launcher has not yet taken `__main__` back."""
    with contextlib.suppress(KeyboardInterrupt):
        getattr(threading, "_shutdown", lambda: None)()


def _restore(main: ModuleType, argv: list[str]) -> None:
    sys.modules["__main__"] = main
    sys.argv[:] = argv


def under_launcher(entry: str) -> None:
    clean_path()
    check_cuda()
    # The launchers rewrite sys.argv. The true words follow the entry script and `--`.
    start = sys.orig_argv.index(entry)
    gc.freeze()
    gc.enable()
    _loading.close()
    atexit.register(open_files.call_on_each, "flush")
    has_table = "--profile" in sys.orig_argv[:start]
    ending = run(flags.leading(sys.orig_argv[1:]) + sys.orig_argv[start + 2 :])
    # The launcher puts its own `__main__` and argv[0] back on its way out.
    later = flags.before_prompt if sys.flags.interactive else atexit.register
    later(functools.partial(_restore, sys.modules["__main__"], list(sys.argv)))
    if has_table:
        tables.silence_launcher()
    # The launcher restores argv[0] in whichever list it finds, and the script may have emptied it.
    sys.argv = sys.argv or [""]
    if isinstance(ending, KeyboardInterrupt):
        # Already shown. Python sees it arrive, and ends itself with SIGINT.
        sys.excepthook = lambda *_: None
        raise KeyboardInterrupt
    if isinstance(ending, SystemExit):
        raise ending
    if ending is not None:
        raise SystemExit(1)
