"""Prints all that is in the trees which Treelite exports, as a forest's are when it leaves the GPU."""

import hashlib

import numpy as np
import treelite
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor

rows = np.random.default_rng(0).random((200, 4))
classes = (rows * 3).astype(int)
for forest, target in (
    (ExtraTreesClassifier, rows[:, 0] > 0.5),
    (ExtraTreesClassifier, classes[:, 0]),
    (ExtraTreesClassifier, classes[:, :2]),
    (ExtraTreesRegressor, rows[:, 0]),
):
    fitted = forest(3, max_depth=4, random_state=0).fit(rows, target)
    for estimator in treelite.sklearn.export_model(treelite.sklearn.import_model(fitted)).estimators_:
        attributes = dict(vars(estimator))
        _, shape, state = attributes.pop("tree_").__reduce__()
        arrays = state["values"].tobytes() + repr(state["nodes"].tolist()).encode()
        print(attributes, shape, state["max_depth"], hashlib.sha256(arrays).hexdigest())
