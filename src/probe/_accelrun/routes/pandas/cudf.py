"""The route through cuDF itself."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

from ... import verify
from ...base import messages
from ...base.traits import has
from ...costs import Work
from ...entries import cudf as entry
from ...entries.cudf import ProxyCall
from ...guards import Guard
from ...request import Request
from ...route import Refused, Route
from . import guards, objects, obstacles, sizes, verifying
from .rewrites.files.routes import is_of_a_file

# Saved baselines know these reasons by their first word.
_REFUSES_AN_ARGUMENT = "Exception: cuDF does not take one of its arguments"
_CANNOT_COMPILE = "ValueError: the GPU compiles only a simple function of numbers"
_IS_BLOCKED = "Exception: cuDF can't hold its data, which has None or values of mixed types"


class Cudf(Route):
    """cuDF as it comes. Whatever it raises, upstream takes for a reason to use pandas."""

    needs = {entry.MODULE: f"{entry.NEEDS} _fast_arg _FunctionProxy _FinalProxy._fsproxy_fast_to_slow"}
    keeps_data_on_gpu = True

    def work(self, request: Request) -> Work:
        return sizes.work(request)

    def may_earn_a_start(self, request: Request) -> bool:
        return request.function in sizes.HEAVY

    def foreseen_failure(self, request: Request) -> str | None:
        return obstacles.of(request)

    def run(self, request: ProxyCall) -> Any:
        if request.is_blocked:
            raise Refused(_IS_BLOCKED)
        on_gpu = entry.proxies._fast_arg
        result = request.func(
            *entry.converted(request, on_gpu), **(request.options and on_gpu(request.options))
        )
        if result is NotImplemented:
            raise Refused(_REFUSES_AN_ARGUMENT)
        return result

    def refusal_in(self, request: ProxyCall, error: Exception) -> str:
        request.failure = type(error)
        reason = super().refusal_in(request, error) or messages.describe(error)
        if reason == "Exception":
            # Upstream raises this, with no words, for an iterator or an open file.
            return _REFUSES_AN_ARGUMENT
        return obstacles.NOT_IMPLEMENTED if "Fast implementation not available" in reason else reason

    @contextlib.contextmanager
    def mending(self, request: ProxyCall) -> Iterator[Request]:
        with entry.real_pandas():
            yield ProxyCall(request.func, request.raw, request.options)

    def deliver(self, request: ProxyCall, result: Any) -> Any:
        if (
            request.kwargs.get("inplace") is True
            and result is not None
            and result is entry.bare(request.proxy)
        ):
            return request.proxy
        return request.wrapped(result)

    def twin(self, request: ProxyCall) -> verify.Twin | None:
        return verifying.twin(request)


class CorrectedCudf(Cudf):
    needs = {
        entry.MODULE: f"{Cudf.needs[entry.MODULE]} _replace_closurevars _is_final_class _is_final_type"
        " get_final_type_map _FastSlowAttribute _FinalProxy._fsproxy_wrap _FinalProxy._fsproxy_slow_to_fast",
        "cudf": "DataFrame._data",
    }

    def is_for(self, request: Request) -> bool:
        return not is_of_a_file(request)

    def refusal(self, request: Request) -> str | None:
        """cuDF takes up to a second to find that it can't compile a function."""
        is_refused = (
            isinstance(request.noted.get("examined"), str) and request.function in obstacles.COMPILING
        )
        return _CANNOT_COMPILE if is_refused and not has(request.data, "text", "category") else None

    def guards(self) -> Sequence[Guard]:
        return guards.every()

    def run(self, request: ProxyCall) -> Any:
        if request.is_writing:
            objects.stop_sharing(request)
        if request.method == "to_parquet":
            objects.make_nans_gaps(entry.proxies._fast_arg(request.proxy))
        result = super().run(request)
        objects.make_gaps_floats(result)
        return result
