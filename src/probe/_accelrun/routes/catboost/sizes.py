"""How much work it is to train a CatBoost model."""

from ... import accelerator
from ...base.traits import count_classes, shape_of
from ...costs import Parts, Work
from .calls import TrainingCall

DEFAULT_ROUNDS, DEFAULT_DEPTH, DEFAULT_FOLDS = 1000, 6, 3
#: With early stopping, a fit is taken to end after so many rounds.
LIKELY_ROUNDS = 300
#: From so many rounds on, CatBoost also tries combinations of categorical columns, at ten times the work.
COMBINES_FROM = 200


def _is_pool(table: object) -> bool:
    return hasattr(type(table), "num_row")


def _count_categorical(request: TrainingCall) -> int:
    table = request.table
    named = table.get_cat_feature_indices() if _is_pool(table) else request.parameter("cat_features")
    return 0 if named is None else len(accelerator.bare(named))


def _count_outputs(request: TrainingCall) -> int:
    """Of each leaf."""
    is_multiclass = request.parameter("loss_function", "objective") == "MultiClass"
    if not (is_multiclass or hasattr(type(request.subject), "predict_proba")):
        return 1
    labels = request.table.get_label() if _is_pool(request.table) else accelerator.bare(request.arg("y"))
    return max(count_classes(labels) - 1, 1)


def work(request: TrainingCall) -> Work:
    rows, columns = shape_of(request.table)
    categorical, outputs = _count_categorical(request), _count_outputs(request)
    rounds = request.parameter("iterations", "n_estimators", "num_boost_round", "num_trees") or DEFAULT_ROUNDS
    combined = categorical * (1 if rounds >= COMBINES_FROM else 0.1)
    if request.parameter("early_stopping_rounds", "od_wait"):
        rounds = min(rounds, LIKELY_ROUNDS)
    depth = request.parameter("depth", "max_depth") or DEFAULT_DEPTH
    levels, passes, histograms = rounds * depth, rounds * depth * rows, 2**depth * columns * outputs
    serial = 1, levels, levels * combined, rows * columns, rows * categorical
    bulk = passes * outputs, passes * outputs * columns, passes * combined, rounds * histograms
    folds = (request.parameter("fold_count", "nfold") or DEFAULT_FOLDS) if request.method == "cv" else 1
    gpu_bytes = rows * (4 * columns + 200 * (categorical + outputs)) + 4096 * histograms
    threads = request.parameter("thread_count") or -1
    return Work("catboost", threads=threads, gpu_bytes=gpu_bytes, times=folds, parts=Parts(serial, (), bulk))
