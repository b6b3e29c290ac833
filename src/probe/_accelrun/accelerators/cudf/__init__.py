"""cudf.pandas, which sends each pandas call through `_fast_slow_function_call`."""

import importlib
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from ... import imports
from ...hooks import hook, patch, protected
from ...record import ownership
from ...runtime import config
from .. import inheritance
from ..base import cuda_left_alone, noted_if_missing
from ..proxying import ProxyAdapter
from . import callbacks, objects, pickling, placing, recording, transfers, unpickling, upstream, watch

#: Where the pool starts. Upstream takes 80% of the free memory, which starves workers.
INITIAL_POOL_BYTES = 256 << 20
_WRAPPERS = "cudf.pandas._wrappers.pandas"


class Adapter(ProxyAdapter):
    proxy_module = "cudf.pandas.fast_slow_proxy"
    early_variables = ("CUDF_PANDAS_RMM_MODE",)
    _is_sizing_pool = False

    def prepare(self) -> None:
        ownership.add_plumbing("cudf/pandas/", "nvtx/")
        imports.after("cudf.pandas", protected(self._size_pool))

    def load(self) -> None:
        with cuda_left_alone():
            self.connect()

    def stand_by(self) -> None:
        if self.row.name in config.current.left_off:
            watch.attach(self.placer.by_costs)
        else:
            # It has to load before pandas does.
            self.load()

    def forecast(self) -> None:
        from . import forecast

        forecast.attach(self.row)

    def connect(self) -> None:
        importlib.import_module("cudf.pandas").install()

    def place_calls(self, proxies: Any) -> None:
        upstream.attach(proxies)
        placing.attach(proxies, self.placer.place)

    def record_calls(self, proxies: Any) -> None:
        upstream.attach(proxies)
        recording.attach(proxies, self.row.name)
        imports.after(_WRAPPERS, protected(transfers.attach))

    def verify_calls(self, proxies: Any) -> None:
        from . import verifying

        upstream.attach(proxies)
        verifying.attach(proxies)

    def keep_answers(self, proxies: Any) -> None:
        upstream.attach(proxies)
        callbacks.attach(proxies)
        inheritance.fetch_before_a_fork(proxies._FastSlowProxy, _fetch)
        imports.after(_WRAPPERS, protected(_mend_wrappers))

    def host_copy(self, value: Any) -> Any:
        from . import verifying

        return verifying.host_copy(value)

    def bare(self, value: Any) -> Any:
        return upstream.bare(value) if upstream.proxies and upstream.is_proxy(value) else value

    def set_aside(self) -> AbstractContextManager[object]:
        return upstream.real_pandas()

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


def _fetch(proxy: Any) -> None:
    if type(upstream.bare(proxy)).__module__.startswith("cudf."):
        upstream.proxies._slow_arg(proxy)


@hook
def _mend_wrappers(wrappers: Any) -> None:
    objects.attach(wrappers)
    pickling.attach(wrappers)
    unpickling.attach()
