"""The route through cuML. A proxy's fit stays on the GPU. A plain estimator goes there for one call."""

import contextlib
import copy
import importlib
import importlib.util
from collections.abc import Iterator, Sequence
from typing import Any

from ... import verify
from ...base import config, interruptions, journal, messages
from ...base.traits import is_frame
from ...costs import Work
from ...entries import cuml as entry
from ...entries.cuml import NOT_FIT_THERE, EstimatorCall, ProxyCall
from ...guards import Guard
from ...request import Request
from ...route import Refused, Route
from . import guards, pickling, plain, sizes, support, verifying, zeros
from .other_calls import OtherCall
from .through_cupy import takes_from_cuml

#: The `id` of each proxy that some thread is fitting on the GPU.
being_fitted: set[int] = set()


class Cuml(Route):
    needs = {
        entry.MODULE: f"{entry.NEEDS} UnsupportedOnGPU ProxyBase._call_gpu_method ProxyBase._synced"
        " ProxyBase._reconstruct_from_cpu",
        "cuml.internals.interop": "InteropMixin._params_from_cpu InteropMixin._sync_attrs_to_cpu",
    }

    #: Whether it is the only route, and so gets the calls that others are there for.
    is_stock = False

    def guards(self) -> Sequence[Guard]:
        return guards.GUARDS

    def is_for(self, request: EstimatorCall) -> bool:
        with interruptions.errors_ignored():
            if not self.is_stock and takes_from_cuml(request):
                return False
        return isinstance(request, EstimatorCall) and not isinstance(request, OtherCall)

    def work(self, request: EstimatorCall) -> Work | None:
        return sizes.work(request, request.fitted)

    def refusal(self, request: EstimatorCall) -> str | None:
        if not isinstance(request, ProxyCall):
            # cuML is not loaded, so `support.json` has to speak for it.
            is_known = config.current.release in (None, self.accelerator.known_release)
            refusal = support.refusal(plain.rules_for(request), request.subject) if is_known else None
            return refusal and (refusal if request.is_fit else NOT_FIT_THERE)
        if not request.starts_anew:
            return NOT_FIT_THERE if request.estimator._gpu is None else None
        try:
            request.estimator._gpu_class._params_from_cpu(request.subject)
        except Exception as error:
            interruptions.pass_on(error)
            if type(error).__name__ == "UnsupportedOnGPU":
                return journal.shorten(str(error) or "Hyperparameters not supported")
        return None

    def cliff(self, request: EstimatorCall) -> str | None:
        name, data = type(request.subject).__name__, request.first
        if name == "OneHotEncoder" and not is_frame(data) and str(getattr(data, "dtype", "")) == "object":
            return "the GPU takes seconds over an array of Python's objects"
        # With odd parameters, scikit-learn is about to refuse the call itself.
        with interruptions.errors_ignored():
            if name.startswith("RandomForest") and request.is_fit and zeros.grows_deep(request):
                return "on columns that are mostly zeros, trees grow so deep that the GPU is far slower"
        return None

    def refusal_in(self, request: EstimatorCall, error: Exception) -> str | None:
        reason = super().refusal_in(request, error)
        return reason and support.with_dense_size(reason, request)

    def foreseen_failure(self, request: EstimatorCall) -> str | None:
        with interruptions.errors_ignored():
            return support.obstacle(plain.rules_for(request), request)
        # scikit-learn is about to refuse this data itself.
        return None

    def run(self, request: EstimatorCall) -> Any:
        estimator, (args, kwargs) = request.estimator, request.given
        if not args and request.first_name in kwargs:
            # Upstream looks for the data only among the positional arguments.
            kwargs = dict(kwargs)
            args = (kwargs.pop(request.first_name),)
        proxy = estimator if isinstance(request, ProxyCall) else _proxy_for_one_call(request)
        if request.is_fit:
            being_fitted.add(id(proxy))
        try:
            result = entry.try_the_gpu(proxy, request.method, *args, **kwargs)
        finally:
            if request.is_fit:
                being_fitted.discard(id(proxy))
        if request.is_fit and proxy is not estimator:
            _take_fit(estimator, proxy)
        return estimator if result is proxy else result

    @contextlib.contextmanager
    def mending(self, request: EstimatorCall) -> Iterator[Request]:
        current = copy.copy(request)
        # A fit gives a proxy a new estimator on the CPU.
        current.subject = request.estimator._cpu if isinstance(request, ProxyCall) else request.subject
        yield current

    def twin(self, request: EstimatorCall) -> verify.Twin:
        return verifying.twin(request)


def _proxy_for_one_call(request: EstimatorCall) -> Any:
    cls = type(request.estimator)
    try:
        # The package of cuML's proxies has had two names.
        package = next(filter(importlib.util.find_spec, ("cuml.accel._overrides", "cuml.accel._wrappers")))
        proxy_class = getattr(importlib.import_module(f"{package}.{plain.modules[cls]}"), cls.__name__)
        return pickling.proxy_of(proxy_class, copy.copy(request.estimator), not request.starts_anew)
    except Exception as error:
        interruptions.pass_on(error)
        raise Refused(f"the GPU could not take the model ({messages.describe(error)})") from error


def _take_fit(estimator: Any, proxy: Any) -> None:
    """The estimator keeps its own parameters, of which the proxy has copies."""
    proxy._sync_attrs_to_cpu()
    parameters = estimator.get_params(deep=False)
    vars(estimator).pop("feature_names_in_", None)
    vars(estimator).update(
        {name: value for name, value in vars(proxy._cpu).items() if name not in parameters}
    )
