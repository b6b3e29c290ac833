"""Which of CatBoost's parameters the GPU honours, and what it has to be told to do as the CPU does."""

import json
import sys
from collections.abc import Container, Mapping
from typing import Any

from ...base import config

#: These mean the same on both sides.
_SHARED = """
    allow_const_label allow_writing_files auto_class_weights bagging_temperature best_model_min_trees
    boost_from_average cat_features class_names class_weights classes_count custom_loss custom_metric
    early_stopping_rounds eta feature_border_type has_time ignored_features iterations l2_leaf_reg
    leaf_estimation_iterations learning_rate logging_level max_ctr_complexity metric_period n_estimators name
    nan_mode num_boost_round num_trees od_pval od_type od_wait one_hot_max_size random_seed random_state
    random_strength reg_lambda scale_pos_weight silent subsample thread_count train_dir use_best_model verbose
    verbose_eval
""".split()
_LOSSES = ("Logloss", "CrossEntropy", "MultiClass", "RMSE")
#: These do with the values given. Any other parameter or value keeps a call on the CPU.
_SHARED_VALUES: dict[str, Container[object]] = {
    **dict.fromkeys(("loss_function", "objective"), _LOSSES),
    **dict.fromkeys(("border_count", "max_bin"), range(256)),
    **dict.fromkeys(("depth", "max_depth"), range(13)),
    **dict.fromkeys(("rsm", "colsample_bylevel"), (1,)),
    "eval_metric": (*_LOSSES, "Accuracy", "AUC", "F1", "MAE"),
    "boosting_type": ("Plain",),
    "bootstrap_type": ("Bayesian", "Bernoulli", "No"),
    "grow_policy": ("SymmetricTree",),
}
#: These have other defaults on the GPU.
_DEFAULTS = "learning_rate boosting_type bootstrap_type subsample bagging_temperature border_count".split()
_FOR_A_REHEARSAL = {"logging_level": "Silent", "allow_writing_files": False}
LEAST_GPU_BYTES, USUAL_RATE = 3e9, 0.03


def unhonoured(parameters: Mapping[str, Any]) -> str | None:
    """The first that the GPU lacks, or takes in another sense."""
    others = (name for name in parameters if name not in _SHARED)
    return next((name for name in others if parameters[name] not in _SHARED_VALUES.get(name, ())), None)


class _StopAtOnce:
    def after_iteration(self, _info: object) -> bool:
        return False


def for_the_gpu(
    parameters: dict[str, Any], pool: Any, has_test_data: bool, gpu_bytes: float
) -> dict[str, Any]:
    """The CPU's defaults follow from the labels and their number, so one round on one column shows them."""
    library, numpy = sys.modules["catboost"], sys.modules["numpy"]
    column, labels = numpy.arange(pool.num_row(), dtype="float32")[:, None] % 2, pool.get_label()
    left_out = ("verbose", "ignored_features", "custom_metric", "custom_loss", "eval_metric", "metric_period")
    rehearsal = library.CatBoost(
        {name: value for name, value in parameters.items() if name not in left_out} | _FOR_A_REHEARSAL
    )
    rows = library.Pool(column, labels)
    rehearsal.fit(rows, eval_set=rows if has_test_data else None, callbacks=[_StopAtOnce()])
    defaults = {name: value for name, value in rehearsal.get_all_params().items() if name in _DEFAULTS}
    if defaults["bootstrap_type"] == "MVS":
        # The GPU accepts the CPU's way of sampling rows, and has then given far worse models.
        defaults["bootstrap_type"] = "Bernoulli"
    # Left to itself it takes all GPUs, and nearly all of their memory.
    share = min(max(gpu_bytes, LEAST_GPU_BYTES) / (config.current.gpu_bytes or gpu_bytes), 0.9)
    return {
        "metric_period": 1,
        **defaults,
        **parameters,
        "task_type": "GPU",
        "devices": "0",
        "gpu_ram_part": share,
    }


def says_its_rate(given: dict[str, Any], on_gpu: dict[str, Any]) -> bool:
    """Whether CatBoost would have printed the learning rate that it has chosen. The GPU is told the rate."""
    is_silent = given.get("verbose") == 0 or given.get("logging_level") == "Silent"
    return not is_silent and "learning_rate" not in given and round(on_gpu["learning_rate"], 6) != USUAL_RATE


def forget_the_gpu(model: Any, parameters: dict[str, Any]) -> None:
    """A saved model gets its parameters from here, and would ask for a GPU when it is fitted again."""
    stored = json.JSONDecoder().decode(model.get_metadata()["params"])
    stored["flat_params"] = {
        name: value for name, value in stored["flat_params"].items() if name in parameters
    }
    model.get_metadata()["params"] = json.JSONEncoder().encode(stored)
