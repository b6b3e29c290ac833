"""Holds the forecast's knowledge of cuML to the installed wheels. It needs them, and no GPU.

With no GPU, a call that cuML would take ends in an error from CUDA, and any other in `UnsupportedOnGPU`.
"""

import contextlib
import importlib
import sys
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
from cuml.accel import core
from cuml.internals.interop import UnsupportedOnGPU
from sklearn.utils import _param_validation as constraints

sys.path.insert(0, str(Path(__file__).parents[2] / "src/probe"))

from _accelrun.request import Request
from _accelrun.routes.sklearn import plain, support

PROXIES = {
    (module, name): getattr(overrides, name)
    for module in sorted(core._OVERRIDES)
    for overrides in [importlib.import_module(f"cuml.accel._overrides.{module}")]
    for name in overrides.__all__
}
#: These values are tried for a parameter with no stated constraints, as umap's and hdbscan's are.
UNCONSTRAINED = [True, False, "euclidean", "cosine", "mahalanobis", "random", "pca", "categorical"]
#: Parameters with which an estimator gets past cuML's first check, where its defaults do not.
ACCEPTED = {"SpectralClustering": {"affinity": "nearest_neighbors"}, "TargetEncoder": {"random_state": 0}}

each_estimator = pytest.mark.parametrize("key", PROXIES, ids=".".join)


def test_it_has_the_estimators_that_cuml_has():
    listed = {(module, name) for module, names in support.known()["estimators"].items() for name in names}
    assert listed == set(PROXIES)


def values_within(constraint):
    if isinstance(constraint, constraints.Hidden):
        return values_within(constraint.constraint)
    if isinstance(constraint, constraints.Options):
        return list(constraint.options)
    if isinstance(constraint, constraints.Interval):
        return [value for value in (0, 0.0, 0.25, 1, 1.0, 2, 3) if constraint.is_satisfied_by(value)]
    samples = [None, True, False, len, np.eye(2), {"p": 1}, "text", np.random.RandomState(0)]
    return list(filter(constraints.make_constraint(constraint).is_satisfied_by, samples))


def variants(cls):
    stated = getattr(cls, "_parameter_constraints", None)
    for name, default in cls().get_params().items():
        if name == "dtype":
            values = [np.float32, np.int8, bool]
        elif stated is None:
            values = [each for each in UNCONSTRAINED if type(each) is type(default)]
        else:
            allowed = stated.get(name, [])
            values = (
                [value for each in allowed for value in values_within(each)]
                if allowed != "no_validation"
                else []
            )
        yield from ({name: value} for value in [default, *values])


@each_estimator
def test_it_refuses_the_parameters_that_cuml_refuses_and_in_the_same_words(key):
    proxy = PROXIES[key]
    for variant in [{}, *variants(proxy._cpu_class)]:
        model, expected = proxy._cpu_class(**ACCEPTED.get(key[1], {}) | variant), None
        try:
            proxy._gpu_class._params_from_cpu(model)
        except UnsupportedOnGPU as refusal:
            expected = str(refusal)
        except (TypeError, ValueError):
            # cuML itself trips over this value, and the call is rescued.
            continue
        assert support.refusal(support.entry(*key), model) == expected, variant


def on_the_gpu(key):
    proxy = PROXIES[key](**ACCEPTED.get(key[1], {}))
    proxy._gpu = proxy._gpu_class(**proxy._gpu_class._params_from_cpu(proxy._cpu))
    return proxy


def reasons(key, method, *args, **kwargs):
    """The first line of what the forecast says, and of what cuML does."""
    proxy, expected = on_the_gpu(key), None
    with contextlib.suppress(Exception):
        try:
            proxy._call_gpu_method(method, *args, **kwargs)
        except UnsupportedOnGPU as refusal:
            expected = (str(refusal) or "Method parameters not supported").splitlines()[0]
    request = Request(f"{key[1]}.{method}", proxy._cpu, args, kwargs, getattr(proxy._cpu_class, method))
    return support.obstacle(support.entry(*key), request), expected


@each_estimator
def test_it_knows_which_data_a_fit_falls_back_for(key):
    table, classes = np.random.default_rng(0).random((30, 3)), np.arange(30) % 2
    fits = {
        "plain": (table, classes, {}),
        "sparse": (scipy.sparse.csr_array(table), classes, {}),
        "gaps": (np.where(table < 0.1, np.nan, table), classes, {}),
        "one column": (table[:, :1], classes, {}),
        "three classes": (table, np.arange(30) % 3, {}),
        "weights": (table, classes, {"sample_weight": np.ones(30)}),
    }
    if key[1] not in ("SVC", "TargetEncoder"):
        fits["two targets"] = (table, np.stack([classes, classes], axis=1), {})
    for name, (features, target, options) in fits.items():
        foreseen, expected = reasons(key, "fit", features, target, **options)
        assert foreseen == expected, name


@each_estimator
def test_it_watches_every_method_and_knows_which_are_missing(key):
    proxy = on_the_gpu(key)
    settings = ("_", "set_", "get_params", "get_metadata_routing")
    methods = {name for name in dir(proxy._cpu) if not name.startswith(settings)} - set(vars(proxy._cpu))
    methods = {name for name in methods if callable(getattr(proxy._cpu_class, name))}
    missing = {
        name for name in methods if not hasattr(proxy, f"_gpu_{name}") and not hasattr(type(proxy._gpu), name)
    }
    assert missing == set(support.entry(*key).get("lacks", ()))
    assert methods - set(plain.methods_of(*key)) == set()
    if "get_feature_names_out" in methods:
        foreseen, expected = reasons(key, "get_feature_names_out")
        assert foreseen == expected
