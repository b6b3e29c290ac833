"""LightGBM's route. It sets the device for one call, and leaves the user's objects as they were."""

import sys
from typing import Any

from ... import verify
from ...base.traits import as_list, is_sparse
from ...costs import Work
from ...request import Request
from ...route import CannotBeRepeated, Rewritten, Route
from . import opencl, sizes, verifying
from .calls import TrainingCall

MOST_BINS = 255
#: What a machine's first run is charged for compiling the kernels. Later runs win back the rest.
SECONDS_TO_COMPILE = 5.0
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
        return sizes.work(request)

    def refusal(self, request: TrainingCall) -> str | None:
        for name, allowed in _ONLY.items():
            if (value := request.parameter(name)) is not None and str(value).lower() not in allowed:
                return f"the GPU would not honour `{name}`"
        if given := [name for name in _LEFT_TO_THE_CPU if request.arg(name) not in (None, False)]:
            return f"the GPU would not honour `{given[0]}`"
        if reason := request.refusal_of_folds():
            return reason
        if is_sparse(request.table):
            return "LightGBM keeps sparse columns on the CPU"
        if sizes.most_bins(request) > MOST_BINS:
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
