"""cudf.pandas, which sends each pandas call through `_fast_slow_function_call`."""

import importlib
import inspect
import sys
from contextlib import contextmanager
from typing import Any

from .. import imports
from ..guard import Refusal, hook, patch, protected
from ..record import calls, journal, ownership, sites
from ..record.ownership import PLUMBING, USER
from ..runtime import config, cuda
from .base import BaseAdapter, cuda_left_alone, noted_if_missing

#: Where the pool starts. Upstream takes 80% of the free memory, which starves workers.
INITIAL_POOL_BYTES = 256 << 20


class Adapter(BaseAdapter):
    proxy_module = "cudf.pandas.fast_slow_proxy"
    early_variables = ("CUDF_PANDAS_RMM_MODE",)
    _is_sizing_pool = False

    def prepare(self) -> None:
        ownership.add_plumbing("cudf/pandas/", "nvtx/")
        imports.after("cudf.pandas", protected(self._size_pool))

    def load(self) -> None:
        with cuda_left_alone():
            self.connect()

    def connect(self) -> None:
        importlib.import_module("cudf.pandas").install()

    @contextmanager
    def profile(self) -> Any:
        # It inspects the stack at each line of the file that enters it, which must not be contextlib.
        with importlib.import_module("cudf.pandas").Profiler() as profiler:
            yield profiler.print_per_function_stats

    @hook
    def _size_pool(self, package: Any) -> None:
        with noted_if_missing("cuDF's pool size"):
            patch(package.rmm.mr, "available_device_memory", after=self._report_less_memory)
            patch(package, "install", self._begin_install, self._end_install)

    @hook
    def _begin_install(self, *args: Any, **kwargs: Any) -> bool:
        self._is_sizing_pool = config.current.small_pool
        return True

    @hook
    def _end_install(self, *_: object) -> None:
        self._is_sizing_pool = False

    @hook
    def _report_less_memory(self, _args: object, measured: Any, error: object) -> tuple[int, int] | None:
        if error is not None or not self._is_sizing_pool:
            return None
        free, total = measured
        return min(free, INITIAL_POOL_BYTES), total

    def _read_form(self, proxies: Any) -> None:
        self._call_operator, self._method_type = proxies.call_operator, proxies._MethodProxy
        # From 25.12 a parameter stands between the function and its arguments.
        self._first = len(inspect.signature(proxies._fast_slow_function_call).parameters) - 3
        # Upstream's wrappers import the function by name, so it has to be patched before they load.
        if self._first not in (0, 1) or "cudf.pandas._wrappers.pandas" in sys.modules:
            raise TypeError("_fast_slow_function_call has an unknown form, or is already in use")

    def _identify(self, func: Any, args: tuple[Any, ...]) -> tuple[str | None, bool]:
        """The call's name as upstream's table has it, and whether it is an attribute look-up."""
        try:
            subject = args[self._first]
            if func is self._call_operator:
                is_method = type(subject) is self._method_type
                return (subject._fsproxy_slow.__qualname__ if is_method else subject.__name__), False
            if isinstance(subject, type):
                return (None if func is getattr else subject.__name__), False
            if func is getattr:
                attribute = args[self._first + 1]
            elif func.__name__ == "<lambda>":
                attribute = func.__code__.co_names[-1]
            else:
                return f"numpy.{func.__self__.__name__}", False
            return (None if attribute.startswith("_") else f"{type(subject).__name__}.{attribute}"), True
        except Exception:
            return "(unnamed pandas call)", False

    def place_calls(self, proxies: Any) -> None:
        self._read_form(proxies)
        patch(proxies, "_fast_arg", self._obey)
        patch(proxies, "_fast_slow_function_call", self._ask, self.leave)

    @hook
    def _ask(self, func: Any, /, *args: Any, **kwargs: Any) -> object:
        name, given = self._identify(func, args)[0], args[self._first :]
        # A function, a method and a constructor each come as (callable, args, kwargs).
        is_packed = len(given) == 3 and type(given[1]) is tuple and type(given[2]) is dict
        return self.ask(name, *given[1:]) if is_packed else self.ask(name, given, kwargs)

    @hook
    def _obey(self, _argument: object) -> Refusal | None:
        """Upstream takes the CPU path when it cannot move a call's arguments to the GPU."""
        reason = self.cpu_reason()
        return None if reason is None else Refusal(NotImplementedError(reason))

    def record_calls(self, proxies: Any) -> None:
        self._read_form(proxies)
        patch(proxies, "_slow_function_call", _note_fallback)
        for owner in (proxies._FastSlowProxy, *proxies._FastSlowProxy.__subclasses__()):
            if "__reduce__" in vars(owner):
                patch(owner, "__reduce__", _watch_pickling, encloses=True)
        patch(proxies, "_fast_slow_function_call", self._begin, self._end, encloses=True)

    @hook
    def _begin(self, func: Any, /, *args: Any, **kwargs: Any) -> calls.Call:
        return calls.Call(*self._identify(func, args))

    @hook
    def _end(self, call: calls.Call, answer: Any, error: BaseException | None) -> None:
        if not call.close() or call.function is None or isinstance(error, StopIteration):
            return
        if error is not None:
            call.outcome, call.reason = "failed", journal.describe(error)
        elif not answer[1]:
            call.outcome = "cpu"
        elif cuda.usable():
            # cuDF answers some questions on the host. With no GPU, these are no GPU calls.
            call.outcome, call.reason = "gpu", None
        if call.outcome is None or (call.is_lookup and call.outcome != "cpu"):
            return
        site = sites.of_caller()
        if site.is_nested or (site.through != PLUMBING and call.thread.in_estimator):
            origin = "nested"
        else:
            origin = "user" if site.through == PLUMBING else "library"
        call.count(self.row.name, site, origin)
        if error is None and call.function.endswith("to_pickle"):
            _note_pickling(site)


@hook
def _note_fallback() -> None:
    """Upstream calls this while it handles the exception that the GPU path raised."""
    if (call := calls.local.thread.call) is not None:
        reason = journal.describe(sys.exc_info()[1])
        call.reason = (
            "cuDF does not implement this" if "Fast implementation not available" in reason else reason
        )


@hook
def _watch_pickling(_proxy: object) -> None:
    """Warn when a proxy is saved, and stay silent when it is only copied or sent to a worker."""
    frame = sys._getframe(1).f_back
    while frame is not None and frame.f_globals.get("__name__") == "pickle":
        frame = frame.f_back
    if frame is not None and (
        frame.f_globals.get("__name__") == "joblib.numpy_pickle"
        or ownership.classify(frame.f_code.co_filename) == USER
    ):
        _note_pickling(sites.of_caller())


def _note_pickling(site: sites.Site) -> None:
    journal.tell(
        "note",
        f"{site.place() or 'a worker'} pickles a pandas object, which then loads only where cuDF is "
        "installed. `to_parquet` writes a file that loads anywhere",
    )
