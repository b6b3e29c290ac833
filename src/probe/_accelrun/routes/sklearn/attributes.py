"""Puts right the attributes that a model has when it comes from the GPU.

In a forest's trees only the leaves have values, and no node has an impurity, so every importance is NaN.
"""

import sys
from typing import Any

from ...base.hooks import Arguments, hook


@hook
def complete(given: Arguments, _result: object, _error: object) -> None:
    model = given.args[0]._cpu
    if type(model).__name__ in ("DBSCAN", "HDBSCAN") and "labels_" in vars(model):
        vars(model)["labels_"] = model.labels_.astype("int64", copy=False)
    complete_forest(model)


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
