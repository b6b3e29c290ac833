"""Why cuML would fall back for a call, going by `support.json`. A test holds that file to the real wheels.

The file has an entry for each estimator, under its module:

parameters  a rule for each one that cuML can refuse. A rule has the values that pass (`only`) or those
            that don't (`not`), and upstream's reason (`why`) unless that is the usual one. A value in angle
            brackets stands for a kind of value.
sparse      whether it takes a sparse matrix.
lacks       its methods that have no GPU version.
data        the checks in `_CHECKS` that it makes of a call's data, each with its reason.
of          another estimator, whose entry holds for the rest.
"""

import functools
import math
import sys
from collections.abc import Callable
from typing import Any

from ...base import data_files
from ...base.traits import is_sparse
from ...entries.cuml import FITS
from ...request import Request

_USUAL = "`{name}={value!r}` is not supported"
_NO_SPARSE = "Sparse inputs are not supported"
_KINDS: dict[str, Callable[[Any], bool]] = {
    "<function>": callable,
    "<text>": lambda value: isinstance(value, str),
    "<integer>": lambda value: isinstance(value, int),
    "<whole numbers>": lambda value: sys.modules["numpy"].dtype(value).kind not in "fb",
    "<array>": lambda value: hasattr(value, "shape"),
    "<empty>": lambda value: not value,
}
known = data_files.reader("support.json", beside=__file__)


@functools.cache
def entry(module: str, name: str) -> dict[str, Any]:
    entries = known()["estimators"][module]
    return {**entries.get(entries[name].get("of"), {}), **entries[name]}


def _is_among(value: object, listed: list[Any]) -> bool:
    is_plain = value is None or isinstance(value, (str, int, float))
    return any(_KINDS[each](value) if each in _KINDS else is_plain and value == each for each in listed)


def refusal(rules: dict[str, Any], model: Any) -> str | None:
    """For a fit, by the estimator's parameters."""
    for rule in rules.get("parameters", ()):
        name = rule["name"]
        if name in vars(model):
            value = vars(model)[name]
            if _is_among(value, rule["not"]) if "not" in rule else not _is_among(value, rule["only"]):
                return str(rule.get("why", _USUAL).format(name=name, value=value))
    return None


def obstacle(rules: dict[str, Any], call: Request) -> str | None:
    """For a call of an estimator that is on the GPU, by its method and its data."""
    if is_sparse(call.first) and not rules.get("sparse"):
        return with_dense_size(_NO_SPARSE, call)
    if getattr(call.subject, "_skl_callbacks", None) and call.method in FITS:
        return "Estimators with callbacks are not supported"
    if call.method in rules.get("lacks", ()):
        return "Method is not implemented in cuml"
    return next((why for check, why in rules.get("data", {}).items() if _CHECKS[check](call)), None)


def with_dense_size(reason: str, call: Request) -> str:
    """The report advises `toarray()` for sparse data, unless the reason says that this would be large."""
    if reason != _NO_SPARSE or not is_sparse(call.first):
        return reason
    gigabytes = math.prod(call.first.shape) * call.first.dtype.itemsize / 1e9
    return (
        f"{reason}. As a dense array, the data would take {gigabytes:,.1f} GB" if gigabytes >= 1 else reason
    )


def _array(value: object) -> Any:
    return sys.modules["numpy"].asarray(value)


def _has_gaps(call: Request) -> bool:
    data = _array(call.first)
    # The least of numbers with a NaN among them is NaN, and is found with no copy.
    return data.dtype.kind == "f" and data.size > 0 and bool(sys.modules["numpy"].isnan(data.min()))


def _target_type(call: Request) -> str:
    return str(sys.modules["sklearn.utils.multiclass"].type_of_target(call.arg("y")))


def _at_fit(check: Callable[[Request], object]) -> Callable[[Request], object]:
    return lambda call: call.method in FITS and check(call)


_CHECKS: dict[str, Callable[[Request], object]] = {
    "gaps": _has_gaps,
    "several targets": _at_fit(lambda call: _array(call.arg("y")).shape[1:] > (1,)),
    "several classes": _at_fit(lambda call: _target_type(call) == "multiclass"),
    "weights": _at_fit(lambda call: call.arg("sample_weight") is not None),
    "one column": lambda call: call.method == "fit" and _array(call.first).shape[1:] < (2,),
    "sparse from pca": lambda call: (
        call.method == "fit" and is_sparse(call.first) and _is_among(call.subject.init, ["pca"])
    ),
    "own names": lambda call: call.method == "get_feature_names_out",
}
