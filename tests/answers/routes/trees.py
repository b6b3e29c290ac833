"""scikit-learn's trees. Where no two splits tie, they have to be its very own."""

import numpy as np
import pandas as pd
from _accelrun.routes.sklearn.through_cupy import growing, histograms
from checking import COUNT, as_written, chance, check, learnt, rng, some, table
from sklearn import ensemble, tree

growing.CELLS_AT_ONCE, histograms.ROWS_PER_SHARE = 5000, 700
PARTS = "children_left children_right feature threshold n_node_samples weighted_n_node_samples impurity value"


def nodes(model):
    return {name: getattr(model.tree_, name) for name in [*PARTS.split(), "missing_go_to_left", "max_depth"]}


def case(rows):
    classes = chance.choice([0, 0, 2, 2, 4])
    data, target = table(rows, classes, chance.choice(["float64", "float32"]))
    if chance.random() < 0.4:
        data = pd.DataFrame(data).add_prefix("c").astype({"c4": int, "c5": bool})
    target = np.array(list("wxyz"))[target] if classes and chance.random() < 0.3 else target
    return "Classifier" if classes else "Regressor", data, target, rng.random(rows) * (rng.random(rows) > 0.1)


for _ in range(COUNT):
    kind, data, target, weights = case(1500)
    options = some(max_depth=[1, 3, 5], min_samples_split=[200, 0.1], min_weight_fraction_leaf=[0.05])
    options |= some(min_impurity_decrease=[0.004], ccp_alpha=[0.003], random_state=[1])
    options |= some(criterion=["entropy"], class_weight=["balanced"]) if kind == "Classifier" else {}

    def one_tree():
        model = getattr(tree, f"DecisionTree{kind}")(min_samples_leaf=40, **options).fit(
            data, target, weights
        )
        return learnt(model), nodes(model), model.predict(data)

    check(one_tree, "DecisionTree", kind, options)

    def whole_tree():
        """Ties abound, so only what any tree that is grown to its end must do is compared."""
        model = getattr(tree, f"DecisionTree{kind}")().fit(data[:300], target[:300])
        return learnt(model), model.predict(data[:300]), model.tree_.n_node_samples[:3]

    check(whole_tree, "whole DecisionTree", kind)

    options = some(subsample=[0.6], max_depth=[1, 4], n_iter_no_change=[2], init=["zero"], random_state=[3])
    options |= some(loss=["huber"]) if kind == "Regressor" else {}

    def boosted():
        model = getattr(ensemble, f"GradientBoosting{kind}")(n_estimators=4, min_samples_leaf=40, **options)
        return learnt(model.fit(data, target, weights)), list(map(nodes, model.estimators_.flat))

    check(boosted, "GradientBoosting", kind, options)

    options = some(max_leaf_nodes=[5, None], max_depth=[3], l2_regularization=[2.0], max_features=[0.5])
    options |= some(max_bins=[16], early_stopping=[True])
    options |= some(monotonic_cst=[[1, -1, 0, 0, 0, 0, 0, 0]]) if len(set(target)) != 4 else {}
    options |= some(categorical_features=[[4]], interaction_cst=["pairwise"], random_state=[2])
    options |= some(loss=["absolute_error"]) if kind == "Regressor" else some(class_weight=["balanced"])
    gappy = pd.DataFrame(data).astype(float).mask(rng.random(data.shape) < chance.choice([0, 0.1]))
    weighted = some(sample_weight=[weights + 0.1])

    def binned():
        model = getattr(ensemble, f"HistGradientBoosting{kind}")(max_iter=4, min_samples_leaf=40, **options)
        return learnt(model.fit(gappy, target, **weighted)), model._raw_predict(gappy)

    check(binned, "HistGradientBoosting", kind, options, list(weighted), within=1e-6)

data, target = table(400)
gappy = np.where(rng.random(data.shape) < 0.1, np.nan, data)
for options, rows, labels in (
    ({"max_leaf_nodes": 5}, data, target),
    ({"max_features": 2}, data, target),
    ({"splitter": "random"}, data, target),
    ({"max_depth": -1}, data, target),
    ({}, gappy, target),
    ({}, data, np.c_[target, target]),
    ({}, data, target[1:]),
):
    check(lambda: nodes(tree.DecisionTreeClassifier(**options).fit(rows, labels)), options, is_routed=False)
for rows, labels in (
    (data, target * 0),
    (data * 0, target),
    (data[:1], target[:1]),
    (data.tolist()[:2], [0, 1]),
):
    check(lambda: tree.DecisionTreeClassifier().fit(rows, labels).predict_proba(rows), "hardly a tree")

# Each node draws other columns than scikit-learn's would, so these fits are judged by their scores.
data, target = table(3000, 0)


def score(seed):
    model = ensemble.GradientBoostingRegressor(
        n_estimators=15, learning_rate=0.4, max_features=2, random_state=seed
    )
    return model.fit(data[:2000], target[:2000]).score(data[2000:], target[2000:])


ours, theirs = list(map(score, range(3))), as_written(lambda: list(map(score, range(8))))
if not min(theirs) - 0.005 <= np.mean(ours) <= max(theirs) + 0.005:
    print("max_features", ours, theirs)
