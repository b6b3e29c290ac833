"""Turns a fork of the warm server, or of a nursery, into the process that a cold start would have been."""

import atexit
import contextlib
import ctypes
import fcntl
import functools
import gc
import importlib
import io
import os
import signal
import sys
import threading
import warnings
from typing import Any, NoReturn

from .. import start
from ..base import config, cuda, journal
from ..base.hooks import hook, patch
from ..record import calls, sites
from ..runtime import flags, main, open_files, program, worker
from . import nursery
from .forks import RESERVED
from .preload import Preloaded

#: Python's status when it cannot flush a standard stream.
FLUSH_FAILED = 120
_READ_AT_START = ("PYTHON", "LD_", "LC_", "LANG", "TZ", "_ACCELRUN")


class Request:
    """`launch::warm::ForkRequest`. Its texts are bytes, written as Latin-1."""

    def __init__(self, fields: dict[str, Any], files: list[int]) -> None:
        def decode(text: str) -> str:
            return os.fsdecode(text.encode("latin-1"))

        self.words = [decode(word) for word in fields["words"]]
        self.folder = decode(fields["folder"])
        self.variables = {decode(name): decode(value) for name, value in fields["variables"]}
        self.umask: int = fields["umask"]
        self.forwarded_signals: list[int] = fields["forwarded_signals"]
        self.ignored_signals: list[int] = fields["ignored_signals"]
        #: The received descriptors, by the number that each has in the client.
        self.files: dict[int, int] = dict(zip(fields["files"], files, strict=True))


def run(request: Request, preloaded: Preloaded, remarks: list[journal.Remark]) -> NoReturn:
    _take_files(request.files)
    _take_context(request, preloaded.written)
    start.configure(request.variables["_ACCELRUN_RUN"])
    # Such workers start CUDA at their first GPU call, and `--spread-workers` has to come before that.
    if config.current.expects_workers and not config.current.spread:
        nursery.fork(_service(preloaded), list(request.files))
    calls.make_main()
    if config.current.ahead or start.starts_gpu_first():
        cuda.start()
    given = flags.leading(request.words)
    _open_streams("-u" in given)
    _refresh_libraries()
    for remark in remarks:
        journal.tell(remark.kind, remark.text)
    main.check_cuda()
    if failure := start.start_gpu(start.early()):
        print(failure, file=sys.stderr)
        os._exit(main.REFUSED)
    imported = _end_preloading()
    # The exception is not kept, since its traceback would keep the script's objects from being released.
    status = program.exit_status(main.run(request.words))
    if "-i" in given:
        flags.prompt()
        main.join_threads()
    _exit(status, imported)


def load_a_nursery() -> nursery.Service:
    """For a cold run's, which has no imports to begin with."""
    start.configure(os.environ["_ACCELRUN_RUN"], is_nursery=True)
    start.prepare()
    return _service(Preloaded())


def _service(preloaded: Preloaded) -> nursery.Service:
    can_serve = functools.partial(_can_serve, preloaded, dict(os.environ), nursery.inherited())
    return nursery.Service(can_serve, _become_worker)


def _can_serve(preloaded: Preloaded, at_start: dict[str, str], inherited: str, order: nursery.Order) -> bool:
    """A worker starts cold once the script has changed what it inherits, or a variable read at import."""
    changed = {
        name for name, _ in at_start.items() ^ order.variables.items() if not name.endswith("_THREADS")
    }
    counts = (name in preloaded.read or name.startswith(_READ_AT_START) for name in changed)
    return not any(counts) and order.state == inherited and not preloaded.has_any_of(order.numbers)


def _become_worker(order: nursery.Order, files: list[int]) -> NoReturn:
    _take_files(dict(zip(order.numbers, files, strict=True)))
    os.chdir(order.folder)
    os.environ.clear()
    os.environ.update(order.variables)
    _open_streams("-u" in flags.leading(order.words))
    _refresh_libraries()
    _limit_threads()
    worker.begin(order.words)
    imported = _end_preloading()
    ending = program.run(order.words)
    if ending is not None and not isinstance(ending, SystemExit):
        ending = program.show(ending)
    main.join_threads()
    _exit(program.exit_status(ending), imported)


def _limit_threads() -> None:
    """joblib shares the cores out with variables, which libraries that are loaded already have not seen."""
    common = os.environ.get("OMP_NUM_THREADS", "")
    limits = {"openmp": common, "blas": os.environ.get("OPENBLAS_NUM_THREADS", common)}
    if pools := sys.modules.get("threadpoolctl"):
        pools.threadpool_limits({kind: int(limit) for kind, limit in limits.items() if limit.isdecimal()})
        if common.isdecimal():
            # scikit-learn 1.4 takes threadpoolctl 2, which has no `ThreadpoolController`.
            files = (pool["filepath"] for pool in pools.threadpool_info() if pool["user_api"] == "openmp")
            libraries = list(map(ctypes.CDLL, files))
            patch(
                threading.Thread, "_bootstrap_inner", functools.partial(_limit_openmp, libraries, int(common))
            )
    if "numba.np.ufunc.parallel" in sys.modules:
        numba = sys.modules["numba.core.config"]
        numba.reload_config()
        vars(sys.modules["numba.np.ufunc.parallel"]).update(NUM_THREADS=numba.NUMBA_NUM_THREADS)


@hook
def _limit_openmp(libraries: list[ctypes.CDLL], limit: int, _thread: object) -> None:
    """OpenMP has a limit for each thread, and a new one starts with the number that was read at import."""
    for library in libraries:
        library.omp_set_num_threads(limit)


def _take_files(files: dict[int, int]) -> None:
    floor = max(RESERVED, *files) + 1
    moved = {number: fcntl.fcntl(file, fcntl.F_DUPFD, floor) for number, file in files.items()}
    for file in files.values():
        os.close(file)
    os.closerange(3, RESERVED)
    for number, file in moved.items():
        os.dup2(file, number)
        os.close(file)


def _take_context(request: Request, written: dict[str, str]) -> None:
    os.chdir(request.folder)
    os.umask(request.umask)
    os.environ.clear()
    os.environ.update({**request.variables, **written})
    del os.environ["_ACCELRUN_MAIN"]
    for number in request.forwarded_signals:
        default: Any = signal.default_int_handler if number == signal.SIGINT else signal.SIG_DFL
        signal.signal(number, signal.SIG_IGN if number in request.ignored_signals else default)


def _open_streams(has_flag: bool) -> None:
    """Open the standard streams as Python does. The server's own stay open for whoever holds them."""
    unbuffered = has_flag or os.environ.get("PYTHONUNBUFFERED", "0") not in ("", "0")
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        model = getattr(sys, name)
        is_raw = unbuffered and number > 0
        binary: Any = open(number, "wb" if number else "rb", 0 if is_raw else -1, closefd=False)  # noqa: SIM115
        getattr(binary, "raw", binary).name = f"<{name}>"
        by_line = not unbuffered and (binary.isatty() or number == 2)
        stream: Any = io.TextIOWrapper(binary, model.encoding, model.errors, "\n", by_line, unbuffered)
        stream.mode = "w" if number else "r"
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)


def _refresh_libraries() -> None:
    """Renew what modules chose at import and each process needs its own of. `random` reseeds itself."""
    modules: dict[str, Any] = sys.modules
    importlib.invalidate_caches()
    sites.forget_files()
    if "numpy.random" in modules:
        modules["numpy.random"].seed()
    if "tempfile" in modules:
        modules["tempfile"].tempdir = None
    if process := modules.get("multiprocessing.process"):
        process.ORIGINAL_DIR = os.getcwd()
        process.current_process().authkey = os.urandom(32)


def _end_preloading() -> set[str]:
    """Mark what `_exit` leaves alone: the modules that are returned, and C's exit handlers so far."""
    libc = ctypes.CDLL(None)
    # C runs the latest handler first, so the script's are followed by these two, and by no others.
    libc.on_exit(libc._exit, None)
    libc["__cxa_atexit"](libc.fflush, None, None)
    return set(sys.modules)


def _exit(status: int, preloaded: set[str]) -> NoReturn:
    """Do what Python does as it exits, short of taking RAPIDS apart, which would take half a second."""
    atexit._run_exitfuncs()
    open_files.call_on_each("flush")
    sys.last_type = sys.last_value = sys.last_traceback = None
    sys.modules["__main__"] = sys.modules["__mp_main__"] = sys.modules[__name__]
    for name in set(sys.modules) - preloaded:
        del sys.modules[name]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ResourceWarning)
        gc.collect()
    for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
        try:
            if stream is not None and not stream.closed:
                stream.flush()
        except Exception as error:
            if status != FLUSH_FAILED:
                with contextlib.suppress(Exception):
                    print(
                        f"Exception ignored in: {stream!r}\n{type(error).__name__}: {error}", file=sys.stderr
                    )
            status = FLUSH_FAILED
    # A library may still hold files, and a compressed one is whole only once it is closed.
    open_files.call_on_each("close")
    # The GIL is kept, so that no other thread runs Python while C's handlers do.
    libc: Any = ctypes.PyDLL(None)
    if status < 0:
        libc.fflush(None)
        signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    libc.exit(status & 0xFF)
    raise AssertionError("exit() does not return")
