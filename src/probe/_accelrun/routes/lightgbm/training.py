"""LightGBM's route. It sets the device for one call, and leaves the user's objects as they were."""

import math
import sys
from typing import Any

from ... import accelerator, verify
from ...base.traits import as_list, count_classes, is_frame, is_sparse, kind, on_host, shape_of, some_rows
from ...costs import Parts, Work
from ...record import calls
from ...request import Request
from ...route import CannotBeRepeated, Rewritten, Route
from . import opencl, verifying
from .calls import TrainingCall

MOST_BINS = 255
ROWS_SEEN, LEAST_CELLS_SEEN, LEAST_FILLED = 200, 1_000_000, 0.3
#: What a machine's first run is charged for compiling the kernels. Later runs win back the rest.
SECONDS_TO_COMPILE = 5.0
#: With early stopping, a fit is taken to end after so many rounds.
LIKELY_ROUNDS = 300
#: With these arguments a booster goes on training, or a failed call could not be made again.
_LEFT_TO_THE_CPU = ("keep_training_booster", "return_cvbooster", "init_model", "fpreproc")
#: The parameters that the GPU honours only with one of these values.
_ONLY = {
    "deterministic": ("false", "0"),
    "force_row_wise": ("false", "0"),
    "linear_tree": ("false", "0"),
    "use_quantized_grad": ("false", "0"),
    "tree_learner": ("serial",),
    "machines": (),
    "max_bin_by_feature": (),
    **dict.fromkeys(("gpu_use_dp", "gpu_platform_id", "gpu_device_id"), ()),
}


class Training(Route):
    functions = "Model.fit lightgbm.{train,cv}"
    needs = {"lightgbm.basic": "_ConfigAliases"}
    rewrites_as = "LightGBM's own trees, with OpenCL"
    has_to_pay = True

    def start_seconds(self) -> float:
        return super().start_seconds() if opencl.has_compiled() else SECONDS_TO_COMPILE

    def work(self, request: TrainingCall) -> Work:
        is_built = request.dataset is not None and request.dataset._handle is not None
        rows, columns = (
            (request.dataset.num_data(), request.dataset.num_feature())
            if is_built
            else shape_of(request.table)
        )
        is_classifier = hasattr(type(request.subject), "predict_proba")
        classes = count_classes(accelerator.bare(request.arg("y"))) if is_classifier else 1
        rounds = int(request.parameter("num_iterations") or request.arg("num_boost_round"))
        if request.parameter("early_stopping_round") or any(
            hasattr(each, "stopping_rounds") for each in as_list(request.arg("callbacks"))
        ):
            rounds = min(rounds, LIKELY_ROUNDS)
        trees = rounds * (classes if classes > 2 else int(request.parameter("num_class", 1)))
        depth = int(request.parameter("max_depth", -1))
        leaves = min(int(request.parameter("num_leaves", 31)), 2**depth if depth > 0 else math.inf)
        used, is_bagged = rows, int(request.parameter("bagging_freq", 0)) > 0
        if is_bagged:
            used *= float(request.parameter("bagging_fraction", 1))
        splits, passes = trees * leaves, trees * used * math.log2(leaves)
        filled = columns * (1.0 if is_built else _share_dense(request.table))
        tried = filled * float(request.parameter("feature_fraction", 1))
        on_cores = splits * tried, passes, trees * used * filled * is_bagged
        parts = Parts((1, splits, rows * columns), on_cores, (passes * tried,))
        threads = int(request.parameter("num_threads") or -1)
        return Work(
            "lightgbm", 0, threads, rows * (columns + 32), times=request.arg("nfold") or 1, parts=parts
        )

    def refusal(self, request: TrainingCall) -> str | None:
        for name, allowed in _ONLY.items():
            if (value := request.parameter(name)) is not None and str(value).lower() not in allowed:
                return f"the GPU would not honour `{name}`"
        if given := [name for name in _LEFT_TO_THE_CPU if request.arg(name) not in (None, False)]:
            return f"the GPU would not honour `{given[0]}`"
        if hasattr(request.arg("folds"), "__next__"):
            return "its folds could not be gone through again, if the GPU failed"
        if is_sparse(request.table):
            return "LightGBM keeps sparse columns on the CPU"
        if _most_bins(request) > MOST_BINS:
            return f"the GPU takes at most {MOST_BINS} bins or categories in a column"
        return None

    def run(self, request: TrainingCall) -> Any:
        if request.names_gpu:
            return request.as_written()
        model = request.subject
        on_gpu: Request = request
        if model is None:
            on_gpu = request.with_first(lambda given: {**given, **opencl.PARAMETERS})
        else:
            model._other_params.update(opencl.PARAMETERS)
        try:
            with opencl.quietly():
                result = on_gpu.as_written()
        except sys.modules["lightgbm.basic"].LightGBMError:
            raise
        except Exception as error:
            # It is no failure of the GPU's. Optuna ends a trial so, from its callback.
            raise CannotBeRepeated from error
        finally:
            opencl.forget_in(getattr(model, "_other_params", None))
            for dataset in (request.dataset, *as_list(request.arg("valid_sets"))):
                opencl.forget_in(getattr(dataset, "params", None))
        if request.method != "cv":
            opencl.forget_in_model(result if model is None else model.booster_)
        return Rewritten(result, self.rewrites_as, is_on_gpu=True)

    def twin(self, request: TrainingCall) -> verify.Twin:
        return verifying.twin(request)


def _share_dense(table: Any) -> float:
    """Of the columns. LightGBM passes over the zeros in the others, and leaves them on the CPU."""
    if is_sparse(table) or math.prod(shape_of(table)) < LEAST_CELLS_SEEN:
        return 1.0
    with accelerator.real_libraries(), calls.aside("rewriting"):
        is_filled = sys.modules["numpy"].asarray(some_rows(table, ROWS_SEEN) != 0)
    return float((is_filled.mean(axis=0) > LEAST_FILLED).mean())


def _most_bins(request: TrainingCall) -> int:
    dataset, table = request.dataset, request.table
    if dataset is not None and dataset._handle is not None:
        return int(max(map(dataset.feature_num_bin, range(dataset.num_feature()))))
    named = request.arg("categorical_feature") if dataset is None else dataset.categorical_feature
    named = as_list(None if isinstance(named, str) else named)
    if is_frame(table):
        labels = [
            label
            for at, (label, dtype) in enumerate(table.dtypes.items())
            if kind(dtype) == "category" or label in named or at in named
        ]
        counts = [table[label].nunique() for label in labels]
    else:
        counts = [
            len(sys.modules["numpy"].unique(on_host(table)[:, at])) for at in named if isinstance(at, int)
        ]
    return max([int(request.parameter("max_bin", MOST_BINS)), *counts])
