"""LightGBM and CatBoost on the GPU. Held-out scores have to be the CPU's, and no model may need a GPU.

In place of a seed and a count, it takes the first of CatBoost's cases and the step to the next.
"""

import copy
import pickle
import sys

import catboost
import lightgbm
import numpy as np
import pandas as pd
from checking import COUNT, SEED, as_written, check, rng, table
from sklearn.metrics import accuracy_score, r2_score, roc_auc_score
from sklearn.model_selection import GridSearchCV

ROWS, GAP = 30_000, 0.005


def awkward(classes):
    """With gaps, categories of few and many values, and labels in text."""
    data, target = table(2 * ROWS, classes)
    frame = pd.DataFrame(np.where(rng.random(data.shape) < 0.05, np.nan, data)).add_prefix("c")
    frame["few"] = pd.Categorical(data[:, 4].astype(int).astype(str))
    frame["many"] = pd.Categorical((data[:, 2] * 25).astype(int).clip(-60, 60).astype(str))
    target = np.array(list("wxyz"))[target] if classes > 2 else target
    return frame[:ROWS], target[:ROWS], frame[ROWS:], target[ROWS:]


def score(model, data, target):
    if target.dtype.kind == "i":
        return roc_auc_score(target, model.predict_proba(data)[:, 1])
    return (r2_score if target.dtype.kind == "f" else accuracy_score)(target, model.predict(data))


def judge(about, fit, data, target):
    """`fit` takes a seed. The spread over the CPU's seeds is looked at only where one is not enough."""
    scores = []

    def outcome():
        model = fit(0)
        loaded = pickle.loads(pickle.dumps(model))
        scores.append(score(loaded, data, target))
        return repr(model.get_params()), repr(loaded.get_params()), sorted(vars(model))

    check(outcome, about)
    print(about, scores, file=sys.stderr, flush=True)
    if len(scores) == 2 and abs(scores[0] - scores[1]) > GAP:
        spread = [scores[0], *(as_written(lambda: score(fit(seed), data, target)) for seed in (1, 2, 3))]
        if not min(spread) <= scores[1] <= max(spread):
            print(about, scores[1], "is outside", spread)


def with_lightgbm():
    for classes, options in (
        (2, {"colsample_bytree": 0.7, "subsample": 0.7, "subsample_freq": 1}),
        (2, {"class_weight": "balanced", "data_sample_strategy": "goss", "max_bin": 63}),
        (4, {"num_leaves": 7}),
        (0, {"objective": "l1", "boosting_type": "dart"}),
    ):
        data, target, *test = awkward(classes)
        kind = lightgbm.LGBMClassifier if classes else lightgbm.LGBMRegressor
        stopping = [] if "boosting_type" in options else [lightgbm.early_stopping(5, verbose=False)]

        def fit(seed):
            model = kind(n_estimators=30, random_state=seed, verbose=-1, n_jobs=2, **options)
            return model.fit(data, target, eval_set=[tuple(test)], callbacks=stopping)

        judge(f"LightGBM {options}", fit, *test)
    data, target, *test = awkward(2)

    def trained():
        parameters, rows, seen = {"objective": "binary", "verbose": -1}, lightgbm.Dataset(data, target), []
        booster = lightgbm.train(parameters, rows, 10, callbacks=[lambda env: seen.append(env.iteration)])
        more = as_written(
            lambda: lightgbm.train(booster.params, lightgbm.Dataset(data, target), 1, init_model=booster)
        )
        assert (
            "gpu" not in repr([parameters, rows.params, booster.params])
            and "type: gpu" not in booster.model_to_string()
        )
        return seen, more.predict(test[0]), booster.predict(test[0][:50], pred_contrib=True)

    check(trained, "lightgbm.train", within=1e-4)
    check(
        lambda: dict(
            lightgbm.cv({"objective": "binary", "verbose": -1}, lightgbm.Dataset(data, target), 5, nfold=2)
        ),
        "cv",
        within=1e-4,
    )
    search = GridSearchCV(lightgbm.LGBMClassifier(n_estimators=5, verbose=-1), {"num_leaves": [3, 15]}, cv=2)
    check(lambda: copy.deepcopy(search).fit(data, target).best_score_, "search", within=1e-3)
    wide = data.assign(many=pd.Categorical(rng.integers(0, 600, ROWS)))
    for rows, options in (
        (wide, {}),
        (data, {"max_bin": 1000}),
        (data, {"linear_tree": True}),
        (data, {"device": "cpu"}),
    ):
        model = lightgbm.LGBMClassifier(n_estimators=2, verbose=-1, **options)
        check(lambda: model.fit(rows, target).predict_proba(rows), options, is_routed=False)


def with_catboost():
    quiet = {"verbose": 0, "allow_writing_files": False, "cat_features": ["few", "many"], "thread_count": 2}
    for classes, options in (
        (2, {}),
        (2, {"iterations": 200, "depth": 4, "eval_metric": "AUC"}),
        (2, {"auto_class_weights": "Balanced", "eval_metric": "F1"}),
        (2, {"subsample": 0.6, "scale_pos_weight": 3, "one_hot_max_size": 10}),
        (4, {"learning_rate": 0.2, "eval_metric": "Accuracy"}),
        (0, {"l2_leaf_reg": 10, "learning_rate": 0.3, "eval_metric": "MAE", "border_count": 32}),
        (0, {"bootstrap_type": "Bayesian"}),
    )[SEED::COUNT]:
        data, target, *test = awkward(classes)
        kind = catboost.CatBoostClassifier if classes else catboost.CatBoostRegressor

        def fit(seed):
            model = kind(**{"iterations": 60, **options}, random_seed=seed, **quiet)
            return model.fit(data, target, eval_set=tuple(test), early_stopping_rounds=20)

        judge(f"CatBoost {options}", fit, *test)
    data, target, *test = awkward(2)
    pool, parameters = (
        catboost.Pool(data, target, ["few", "many"]),
        {**quiet, "iterations": 30, "loss_function": "Logloss"},
    )

    def trained():
        model = catboost.train(pool, parameters)
        model.save_model("model.cbm")
        loaded = catboost.CatBoost().load_model("model.cbm")
        shares = loaded.get_feature_importance(pool.slice(list(range(20))), "ShapValues")
        return (
            sorted(loaded.get_params()),
            round(model.learning_rate_, 6),
            shares.shape,
            roc_auc_score(test[1], loaded.predict(test[0])),
        )

    check(trained, "catboost.train", within=GAP)

    def folds():
        settings = {
            "iterations": 30,
            "loss_function": "Logloss",
            "learning_rate": 0.3,
            "logging_level": "Silent",
        }
        scores = catboost.cv(pool, settings, fold_count=2)
        return list(scores.columns), float(scores["test-Logloss-mean"].iloc[-1])

    # Over eight seeds, the CPU's own losses are 2.6% apart.
    check(folds, "catboost.cv", within=0.03)
    for options in (
        {"rsm": 0.5},
        {"loss_function": "Focal:focal_alpha=0.5;focal_gamma=2"},
        {"task_type": "CPU"},
    ):
        model = catboost.CatBoostClassifier(2, **options, **quiet)
        check(lambda: model.fit(data, target).predict_proba(data), options, is_routed=False)


{"lightgbm": with_lightgbm, "catboost": with_catboost}[sys.argv[3]]()
