"""Which of CatBoost's parameters the GPU honours, and what it has to be told to do as the CPU does."""

import json
import sys
from collections.abc import Mapping
from typing import Any

from ...base import config

LOSSES = ("Logloss", "CrossEntropy", "MultiClass", "RMSE")
#: These mean the same on both sides. Any other keeps a call on the CPU.
_SHARED = """
    allow_const_label allow_writing_files auto_class_weights bagging_temperature best_model_min_trees
    boost_from_average boosting_type bootstrap_type border_count cat_features class_names class_weights
    classes_count custom_loss custom_metric depth early_stopping_rounds eta eval_metric feature_border_type
    grow_policy has_time ignored_features iterations l2_leaf_reg leaf_estimation_iterations
    leaf_estimation_method learning_rate logging_level loss_function max_bin max_ctr_complexity max_depth
    max_leaves metric_period min_child_samples min_data_in_leaf n_estimators name nan_mode num_boost_round
    num_leaves num_trees objective od_pval od_type od_wait one_hot_max_size random_seed random_state
    random_strength reg_lambda scale_pos_weight silent subsample thread_count train_dir use_best_model
    verbose verbose_eval
""".split()
#: These have other defaults on the GPU.
_DEFAULTS = "learning_rate boosting_type bootstrap_type subsample bagging_temperature border_count".split()
_FOR_A_REHEARSAL = {"logging_level": "Silent", "allow_writing_files": False}
MOST_BORDERS, MOST_DEPTH = 255, 12
LEAST_GPU_BYTES = 3e9


def unhonoured(parameters: Mapping[str, Any]) -> str | None:
    """The first that the GPU lacks, or takes in another sense."""
    for name, value in parameters.items():
        is_own_code = name in ("eval_metric", "loss_function", "objective") and not isinstance(value, str)
        is_too_large = name in ("border_count", "max_bin") and value > MOST_BORDERS
        is_too_deep = name in ("depth", "max_depth") and value > MOST_DEPTH
        is_other_loss = name in ("loss_function", "objective") and value not in LOSSES
        is_all_columns = name in ("rsm", "colsample_bylevel") and value == 1
        if (
            (name not in _SHARED and not is_all_columns)
            or is_own_code
            or is_too_large
            or is_too_deep
            or is_other_loss
        ):
            return name
    return None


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


def forget_the_gpu(model: Any, parameters: dict[str, Any]) -> None:
    """A saved model gets its parameters from here, and would ask for a GPU when it is fitted again."""
    stored = json.JSONDecoder().decode(model.get_metadata()["params"])
    stored["flat_params"] = {
        name: value for name, value in stored["flat_params"].items() if name in parameters
    }
    model.get_metadata()["params"] = json.JSONEncoder().encode(stored)
