"""LightGBM and CatBoost. The calls before `offer_everything` are too small for a GPU."""

import sys

import catboost
import lightgbm
import numpy as np
from sklearn.model_selection import KFold

X = np.random.default_rng(0).random((400, 4))
y = (X[:, 0] + X[:, 1] ** 2 > 0.8) * 1
QUIET = {"verbose": -1, "objective": "binary"}
SILENT = {"iterations": 2, "logging_level": "Silent", "learning_rate": 0.5, "loss_function": "Logloss"}


def offer_everything():
    if policy := sys.modules.get("_accelrun.policy.default"):
        policy.Policy._why_it_does_not_pay = lambda *_: None


print(lightgbm.LGBMRegressor(n_estimators=2, verbose=-1).fit(X, y).predict(X[:2]))
print(catboost.CatBoostRegressor(2, silent=True).fit(X, y).predict(X[:2]))
offer_everything()

model, rounds = lightgbm.LGBMClassifier(n_estimators=3, verbose=-1), []
print(model.fit(X, y).predict_proba(X[:2]), model.get_params())
rows = lightgbm.Dataset(X, y)
booster = lightgbm.train(QUIET, rows, 2, callbacks=[lambda env: rounds.append(env.iteration)])
print(rounds, rows.params, booster.params, "type: gpu" in booster.model_to_string())
print(lightgbm.train(QUIET, lightgbm.Dataset(X, y), 1, init_model=booster).num_trees())
print(dict(lightgbm.cv(QUIET, lightgbm.Dataset(X, y), 1, folds=KFold(3).split(X))))
print(lightgbm.LGBMRanker(n_estimators=1, verbose=-1, device="cpu").fit(X, y, group=[400]).predict(X[:2]))

rival = catboost.CatBoostClassifier(**SILENT).fit(X, y)
print(rival.predict_proba(X[:2]), rival.get_params(), sorted(vars(rival)))
print(catboost.train(catboost.Pool(X, y), {**SILENT, "rsm": 0.5}).tree_count_)
print(catboost.cv(catboost.Pool(X, y), SILENT, folds=KFold(2).split(X), as_pandas=False)["test-Logloss-mean"])
