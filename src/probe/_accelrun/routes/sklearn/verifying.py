"""Works out the user's estimator calls on scikit-learn as well."""

import copy
import functools
import importlib
from typing import Any

from ... import verify
from ...base import interruptions, messages
from ...base.hooks import Arguments, hook, patch
from ...entries.cuml import EstimatorCall, ProxyCall
from ...record import sites
from ...record.ownership import USER
from ...verify import Twin, Unchecked, differences, estimators
from ...verify.differences import Difference
from . import attributes

#: The attribute of a proxy that holds the CPU's own fit.
_TWIN = "_accelrun_twin"


def twin(call: EstimatorCall) -> Twin:
    given = Arguments(*verify.host_copy(tuple(call.given)))
    if not verify.is_inert([call.subject.get_params(deep=False), given.args, given.kwargs]):
        raise Unchecked(verify.RUNS_OWN_CODE)
    model = _on_host(call, is_fitted=not call.starts_anew)
    data = given.args[0] if given.args else given.kwargs.get(call.first_name)

    def run() -> Any:
        # The CPU may work in place, as a scaler with `copy=False` does.
        args, kwargs = verify.host_copy(tuple(given))
        try:
            return getattr(model, call.method)(*args, **kwargs)
        except Exception as error:
            interruptions.pass_on(error)
            if call.is_fit:
                raise
            # The fault may lie in the copy of the model.
            raise Unchecked(f"comparing failed ({messages.describe(error)})") from None

    if call.is_fit:
        target = given.args[1] if given.args[1:] else given.kwargs.get("y")
        return Twin(run, functools.partial(_compare_fits, call, model, data, target))
    return Twin(
        run, lambda cpu, gpu: estimators.of_outputs(call.method, model, data, cpu, verify.host_copy(gpu))
    )


def _on_host(call: EstimatorCall, is_fitted: bool) -> Any:
    """A quiet copy of the estimator, with what it has learnt if that is asked for."""
    estimator, is_proxy = call.estimator, isinstance(call, ProxyCall)
    is_on_gpu, plain = is_proxy and estimator._gpu is not None, estimator._cpu if is_proxy else estimator
    if is_fitted and not is_on_gpu:
        model = copy.deepcopy(plain) if call.is_fit else copy.copy(plain)
    else:
        model = importlib.import_module("sklearn.base").clone(plain)
    if "verbose" in vars(model):
        vars(model)["verbose"] = type(model.verbose)(0)
    if vars(model).get("random_state", 0) is None:
        vars(model)["random_state"] = verify.random_state()
    if is_fitted and is_on_gpu:
        estimator._gpu._sync_attrs_to_cpu(model)
        attributes.complete_forest(model)
    return model


def _compare_fits(
    call: EstimatorCall, twin: Any, data: Any, target: Any, *_results: Any
) -> Difference | None:
    estimator = call.estimator
    is_on_gpu = isinstance(call, ProxyCall) and estimator._gpu is not None

    def run(method: str, rows: Any) -> Any:
        use = (
            functools.partial(estimator._call_gpu_method, method) if is_on_gpu else getattr(estimator, method)
        )
        return verify.host_copy(use(verify.host_copy(rows)))

    if is_on_gpu:
        vars(estimator)[_TWIN] = twin
    has_summary = hasattr(twin, "labels_") or hasattr(twin, "embedding_")
    return estimators.of_fits(
        twin, _on_host(call, is_fitted=True) if has_summary else None, run, data, target
    )


def check_attributes(proxy_base: type) -> None:
    patch(proxy_base, "__getattr__", after=_check_attribute)


@hook
def _check_attribute(given: Arguments, value: Any, error: BaseException | None) -> None:
    estimator, name = given.args
    twin = vars(estimator).get(_TWIN)
    if twin is None or name[0] == "_" or name[-1] != "_" or sites.nearest_caller()[0] != USER:
        return
    if vars(estimator).get("_gpu") is None or not hasattr(twin, name):
        return
    if error is None:
        found = estimators.of_attributes(name, getattr(twin, name), value)
    else:
        found = differences.of_endings(None, error)
    verify.note_difference(f"{type(estimator).__name__}.{name}", sites.of_caller(), found)
