"""Puts right the attributes that a model has when it comes from the GPU.

In a forest's trees only the leaves have values, and no node has an impurity, so every importance is NaN.
"""

import sys
from typing import Any

from ...base.hooks import Instead, hook
from ...base.traits import is_sparse

#: The type that scikit-learn gives an attribute. Without one, it is that of the data.
_TYPES: dict[str, dict[str, str | None]] = {
    "DBSCAN": {"labels_": "int64", "core_sample_indices_": "int64", "components_": "float64"},
    "HDBSCAN": {"labels_": "int64"},
    "LogisticRegression": {"n_iter_": "int32"},
    "SpectralEmbedding": {"embedding_": "float64"},
    "TSNE": {"learning_rate_": "float64"},
    "IncrementalPCA": {"noise_variance_": "float64"},
    "EmpiricalCovariance": {"covariance_": "float64", "precision_": "float64"},
    "PCA": {"noise_variance_": None},
    "LedoitWolf": {"shrinkage_": None},
    **{name: {"intercept_": None} for name in ("LinearRegression", "Ridge", "Lasso", "ElasticNet")},
}


@hook
def give_private(proxy: Any, name: str) -> Instead | None:
    """Upstream stores such an attribute of the script's, and then refuses to read it."""
    stored = getattr(vars(proxy).get("_cpu"), "__dict__", {})
    return Instead(lambda *_: stored[name]) if name.startswith("_") and name in stored else None


@hook
def unless_up_to_date(proxy: Any) -> Any:
    """Gives the proxy, if upstream is about to copy its fit from the GPU."""
    return None if proxy._gpu is None or proxy._synced else proxy


@hook
def complete(proxy: Any, _result: object, _error: object) -> None:
    model, numpy = proxy._cpu, sys.modules["numpy"]
    learnt = vars(model)
    learnt.update(
        {name: value.to_output("numpy") for name, value in learnt.items() if hasattr(value, "to_output")}
    )
    of_data = next(
        (learnt[name].dtype for name in ("coef_", "components_", "covariance_") if name in learnt), None
    )
    for name, dtype in _TYPES.get(type(model).__name__, {}).items():
        is_unset = name == "intercept_" and not model.fit_intercept
        if learnt.get(name) is not None and not is_unset and not is_sparse(learnt[name]):
            learnt[name] = numpy.asarray(learnt[name], dtype or of_data)[()]
    if getattr(learnt.get("n_samples_seen_"), "size", None) == 1:
        learnt["n_samples_seen_"] = numpy.float64(learnt["n_samples_seen_"].item())
    if type(model).__name__ == "SVC" and len(learnt.get("classes_", ())) == 2 and "dual_coef_" in learnt:
        _sort_support_by_class(model)
    complete_forest(model)


def _sort_support_by_class(model: Any) -> None:
    """scikit-learn lists the first class's vectors first, and counts those of each class."""
    numpy = sys.modules["numpy"]
    if is_sparse(model.dual_coef_):
        return
    is_second = model.dual_coef_[0] > 0
    order = numpy.argsort(is_second, kind="stable")
    learnt = vars(model)
    learnt.update({name: learnt[name][order] for name in ("support_", "support_vectors_")})
    learnt.update(
        {name: numpy.ascontiguousarray(learnt[name][:, order]) for name in ("dual_coef_", "_dual_coef_")}
    )
    learnt["_n_support"] = numpy.bincount(is_second, minlength=2).astype("int32")


def complete_forest(forest: Any) -> None:
    trees = vars(forest).get("estimators_") if type(forest).__name__.startswith("RandomForest") else None
    if trees and sys.modules["numpy"].isnan(trees[0].tree_.impurity[0]):
        for tree in trees:
            tree.set_params(**{name: getattr(forest, name) for name in forest.estimator_params})
            vars(tree)["n_features_in_"] = forest.n_features_in_
            complete_tree(tree.tree_, getattr(forest, "classes_", None) is not None and forest.criterion)


def complete_tree(tree: Any, criterion: str | bool) -> None:
    """Work upwards from the leaves. With no criterion it is a regression, whose leaves count as pure."""
    numpy = sys.modules["numpy"]
    left, right, value = tree.children_left, tree.children_right, tree.value[:, 0]
    weight, impurity = tree.weighted_n_node_samples, tree.impurity
    is_leaf = left < 0
    # A threshold is a value from the data. scikit-learn rounds data to float32, which can lift it above that.
    tree.threshold[:] = numpy.maximum(tree.threshold, tree.threshold.astype("float32"))
    tree.feature[is_leaf], tree.threshold[is_leaf] = -2, -2.0
    weight[:], impurity[:] = tree.n_node_samples, 0.0
    levels = [numpy.zeros(1, int)]
    while len(inner := levels[-1][~is_leaf[levels[-1]]]):
        levels[-1:] = inner, numpy.concatenate([left[inner], right[inner]])
    for nodes in reversed(levels[:-1]):
        children = numpy.stack([left[nodes], right[nodes]])
        weight[nodes] = weight[children].sum(axis=0)
        shares = weight[children] / weight[nodes]
        value[nodes] = (shares[..., None] * value[children]).sum(axis=0)
        apart = (value[children, 0] - value[nodes, 0]) ** 2
        impurity[nodes] = (shares * (impurity[children] + apart)).sum(axis=0)
    tree.n_node_samples[:] = weight
    if criterion == "gini":
        impurity[:] = 1 - (value**2).sum(axis=1)
    elif criterion:
        impurity[:] = -(value * numpy.log2(numpy.where(value > 0, value, 1))).sum(axis=1)
