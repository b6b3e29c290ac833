"""Works out the user's estimator calls on scikit-learn as well."""

import importlib
from typing import Any, NamedTuple

from ... import verify
from ...hooks import Arguments, hook, is_from_signal_handler, patch
from ...record import calls, journal, sites
from ...record.ownership import USER
from ...runtime import cuda
from ...verify import differences, estimators
from . import attributes, placing, recording

#: The attribute of a proxy that holds the CPU's own fit.
_TWIN = "_accelrun_twin"


class _Check(NamedTuple):
    estimator: Any
    method: str
    site: sites.Site
    #: The estimator and the arguments on the host, as they were before the call.
    twin: Any
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    #: Once upstream has tried the GPU, this holds the exception that it got there, or None.
    gpu_ending: list[BaseException | None]


_open: dict[int, list[_Check]] = {}


def attach(proxies: Any) -> None:
    patch(proxies.ProxyBase, "_call_gpu_method", after=_note_ending)
    patch(proxies.ProxyBase, "_call_method", _begin, _end)
    patch(proxies.ProxyBase, "__getattr__", after=_check_attribute)


def _on_host(estimator: Any, is_fitted: bool) -> Any:
    """A quiet copy of the estimator, with the GPU's fit if that is asked for."""
    twin = importlib.import_module("sklearn.base").clone(estimator._cpu)
    if "verbose" in vars(twin):
        vars(twin)["verbose"] = type(twin.verbose)(0)
    if vars(twin).get("random_state", 0) is None:
        vars(twin)["random_state"] = verify.random_state()
    if is_fitted and estimator._gpu is not None:
        estimator._gpu._sync_attrs_to_cpu(twin)
        attributes.complete_forest(twin)
    return twin


@hook
def _begin(estimator: Any, method: str, /, *args: Any, **kwargs: Any) -> _Check | None:
    site, is_fit = sites.of_caller(is_model=True), method in placing.FITS
    if calls.local.thread.is_verifying or recording.origin(site, estimator) != "user":
        return None
    if method.startswith("set_") or not (is_fit or estimator._gpu is not None):
        return None
    with verify.unnoticed():
        twin = _on_host(estimator, method == "partial_fit") if is_fit else None
        args, kwargs = verify.host_copy((args, kwargs))
        check = _Check(estimator, method, site, twin, args, kwargs, [])
    _open.setdefault(id(calls.local.thread), []).append(check)
    return check


@hook
def _note_ending(given: Arguments, _result: object, error: BaseException | None) -> None:
    checks = _open.get(id(calls.local.thread))
    if checks and checks[-1].estimator is given.args[0]:
        checks[-1].gpu_ending[:] = [error]


@hook
def _end(check: _Check, result: Any, error: BaseException | None) -> None:
    _open[id(calls.local.thread)].pop()
    is_the_gpus = check.gpu_ending == [error]
    if not (is_the_gpus and isinstance(error, (Exception, type(None))) and (error or cuda.usable())):
        return
    function = f"{type(check.estimator).__name__}.{check.method}"
    if not verify.is_inert([check.estimator._cpu.get_params(deep=False), check.args, check.kwargs]):
        return verify.note_unchecked(function, check.site, "it would run your own code twice")
    try:
        with verify.unnoticed():
            found = _compare(check, result, error)
    except Exception as fault:
        if is_from_signal_handler(fault):
            raise
        return verify.note_unchecked(function, check.site, f"comparing failed ({journal.describe(fault)})")
    if found is not None:
        verify.note_difference(function, check.site, found)
    if error is None:
        verify.note_checked()


def _compare(check: _Check, result: Any, error: BaseException | None) -> differences.Difference | None:
    estimator, is_fit = check.estimator, check.twin is not None
    twin = check.twin if is_fit else _on_host(estimator, is_fitted=True)
    # The CPU may work in place, as a scaler with `copy=False` does.
    args, kwargs = verify.host_copy((check.args, check.kwargs))
    try:
        expected, mistake = getattr(twin, check.method)(*args, **kwargs), None
    except Exception as raised:
        if is_from_signal_handler(raised) or not (is_fit or error):
            raise
        expected, mistake = None, raised
    if error is not None or mistake is not None:
        return differences.of_endings(mistake, error)
    data, target = (*check.args, check.kwargs.get("X"), None)[0], (*check.args[1:], check.kwargs.get("y"))[0]
    if not is_fit:
        return estimators.of_outputs(check.method, twin, data, expected, verify.host_copy(result))

    def run(method: str, rows: Any) -> Any:
        return verify.host_copy(estimator._call_gpu_method(method, verify.host_copy(rows)))

    vars(estimator)[_TWIN] = twin
    has_summary = hasattr(twin, "labels_") or hasattr(twin, "embedding_")
    model = _on_host(estimator, is_fitted=True) if has_summary else None
    return estimators.of_fits(twin, model, run, check.kwargs.get("y") if data is None else data, target)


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
    if found is not None:
        verify.note_difference(f"{type(estimator).__name__}.{name}", sites.of_caller(), found)
