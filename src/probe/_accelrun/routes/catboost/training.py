"""CatBoost's route. The device is set below the model's own parameters, which stay as they were."""

import copy
import functools
import sys
import threading
from typing import Any

from ... import verify
from ...base.traits import is_sparse
from ...costs import Work
from ...route import Refused, Rewritten, Route
from ...verify import scores
from ..borrowing import rebound
from ..real_frames import with_real_frames
from . import parameters, sizes
from .calls import TrainingCall

#: The arguments that keep a call on the CPU.
_LEFT_TO_THE_CPU = """
    baseline callbacks embedding_features init_model log_cout pairs return_models save_snapshot text_features
"""
#: CatBoost refuses a second fit on the GPU while one is under way.
_one_at_a_time = threading.Lock()


class Training(Route):
    functions = "Model.fit catboost.{train,cv}"
    needs = {"catboost.core": "CatBoost._train _cv"}
    rewrites_as = "CatBoost's own GPU code"
    has_to_pay = True

    def work(self, request: TrainingCall) -> Work:
        return sizes.work(request)

    def refusal(self, request: TrainingCall) -> str | None:
        given = (
            name
            for name in _LEFT_TO_THE_CPU.split()
            if request.arg(name) is not None and request.arg(name) is not False
        )
        if name := parameters.unhonoured(request.parameters) or next(given, None):
            return f"the GPU would not honour `{name}`"
        if type(request.arg("eval_set")) is list and len(request.arg("eval_set")) > 1:
            return "the GPU takes only one `eval_set`"
        if reason := request.refusal_of_folds():
            return reason
        if request.method == "cv" and request.parameter("learning_rate", "eta") is None:
            return "with no `learning_rate`, the GPU would choose another"
        return "its data is sparse" if is_sparse(request.table) else None

    def run(self, request: TrainingCall) -> Any:
        if request.names_gpu:
            return request.as_written()
        core, model, callee = sys.modules["catboost.core"], request.subject, request.callee
        gpu_bytes = self.work(request).gpu_bytes

        def with_gpu(model: Any) -> Any:
            vars(model)["_train"] = functools.partial(_train, gpu_bytes, model)
            return model

        def cross_validate(given: dict[str, Any], pool: Any, *rest: Any) -> Any:
            return core._cv(parameters.for_the_gpu(given, pool, False, gpu_bytes), pool, *rest)

        if model is not None:
            callee = functools.partial(callee, with_gpu(model))
        elif request.method == "train":
            callee = rebound(callee, CatBoost=lambda given: with_gpu(core.CatBoost(given)))
        else:
            callee = rebound(callee, _cv=cross_validate)
        args, kwargs = request.given
        try:
            with _one_at_a_time:
                result = with_real_frames(functools.partial(callee, *args, **kwargs), fetches=True)()
        finally:
            getattr(model, "__dict__", {}).pop("_train", None)
        return Rewritten(result, self.rewrites_as, is_on_gpu=True)

    def twin(self, request: TrainingCall) -> verify.Twin:
        if request.names_gpu or request.method != "fit":
            raise verify.Unchecked("only a `fit` that accelrun has sent to the GPU is checked")
        loud = ("verbose", "verbose_eval", "silent", "logging_level", "plot")
        kwargs = {name: value for name, value in request.given.kwargs.items() if name not in loud}
        model = copy.copy(request.subject)
        quiet = {name: value for name, value in request.parameters.items() if name not in loud}
        vars(model)["_init_params"] = quiet | {"silent": True, "allow_writing_files": False}
        run = with_real_frames(
            functools.partial(request.callee, model, *request.given.args, **kwargs), fetches=True
        )
        table, labels = verify.host_copy(request.arg("X")), verify.host_copy(request.arg("y"))

        def compare(*fits: Any) -> Any:
            loss, named = fits[0].get_all_params()["loss_function"], fits[0].get_cat_feature_indices()
            pool = table if labels is None else sys.modules["catboost"].Pool(table, labels, named)
            return scores.of_scores(
                loss,
                *(each.eval_metrics(pool, loss, eval_period=each.tree_count_)[loss][-1] for each in fits),
            )

        return verify.Twin(run, compare)


def _train(
    gpu_bytes: float, model: Any, pool: Any, tests: Any, given: dict[str, Any], _clears: bool, start: Any
) -> None:
    del vars(model)["_train"]
    if pool.get_text_feature_indices() or pool.get_embedding_feature_indices():
        raise Refused("the GPU treats text and embeddings otherwise")
    on_gpu = parameters.for_the_gpu(given, pool, bool(tests), gpu_bytes)
    if parameters.says_its_rate(given, on_gpu):
        print(f"Learning rate set to {on_gpu['learning_rate']:.6g}")
    model._train(pool, tests, on_gpu, False, start)
    parameters.forget_the_gpu(model, given)
