"""XGBoost's routes. Each sets `device` for one call, and leaves the user's objects as they were."""

import copy
import functools
import re
from collections.abc import Callable, Mapping
from typing import Any

from ... import accelerator
from ...base import cuda, journal, messages
from ...base.traits import count_classes
from ...costs import Work
from ...route import AnsweredOnCpu, Refused, Route
from ...verify import RUNS_OWN_CODE, Twin, Unchecked, scores
from ..real_frames import with_real_frames
from . import devices, sizes, verifying
from .calls import PredictingCall, TrainingCall, XgboostCall

FOUND_NO_GPU = "XGBoost found no GPU that it can use"
#: The arguments and parameters that can hold the user's own code.
_CALLBACKS = ("callbacks", "custom_metric", "eval_metric", "feval", "fpreproc", "obj", "objective")


class _Boosting(Route):
    needs = {"xgboost": "Booster.save_config Booster.set_param build_info"}
    calls_back = True

    def describe(self, error: Exception) -> str:
        """XGBoost's messages begin with the time and a place in its source, and end with a stack."""
        text = re.sub(r"^\[[\d:]+\] \S+:\d+: ", "", str(error).partition("Stack trace:")[0])
        return journal.shorten(type(error).__name__, messages.without_data(error, text))

    def _checked(self, request: XgboostCall, result: Any, used_gpu: bool) -> Any:
        """Where XGBoost can't use the GPU, it only warns, and goes on without."""
        reason = None if used_gpu else self.off_because or self.refusal(request) or FOUND_NO_GPU
        return result if reason is None else AnsweredOnCpu(result, reason)


class _Training(_Boosting):
    def refusal(self, request: TrainingCall) -> str | None:
        return devices.build_obstacle() or devices.training_obstacle(request.parameters)

    def run(self, request: TrainingCall) -> Any:
        with devices.boosters_made() as made:
            result = request.as_written() if request.names_gpu else self._train_on_gpu(request)
        used_gpu = not made or devices.is_on_gpu(made[-1])
        if not request.names_gpu and request.method != "cv":
            with devices.quietly():
                devices.move(result.get_booster() if request.method == "fit" else result, "cpu")
        return self._checked(request, result, used_gpu)

    def _train_on_gpu(self, request: TrainingCall) -> Any:
        raise NotImplementedError

    def _check_has_no_own_code(self, request: TrainingCall) -> None:
        given = (request.arg(name) or request.parameters.get(name) for name in _CALLBACKS)
        values = (
            each for value in given for each in (value if isinstance(value, (list, tuple)) else [value])
        )
        if any(each is not None and not isinstance(each, str) for each in values):
            raise Unchecked(RUNS_OWN_CODE)


class Fitting(_Training):
    functions = "Model.fit"

    def work(self, request: TrainingCall) -> Work:
        trees = request.parameters.get("n_estimators") or sizes.DEFAULT_ROUNDS
        if hasattr(type(request.subject), "predict_proba"):
            classes = count_classes(accelerator.bare(request.arg("y")))
            trees *= classes if classes > 2 else 1
        return sizes.of_training(request.parameters, request.first, trees)

    def _train_on_gpu(self, request: TrainingCall) -> Any:
        request.subject.device = "cuda"
        try:
            with devices.quietly():
                return request.on_gpu()
        finally:
            request.subject.device = None

    def twin(self, request: TrainingCall) -> Twin:
        self._check_has_no_own_code(request)
        model, twin = request.subject, copy.copy(request.subject)
        twin.device = "cpu"

        def compare(_expected: Any, _result: Any) -> Any:
            options = {
                "missing": twin.missing,
                "enable_categorical": True,
                "feature_types": twin.feature_types,
            }
            matrix = _on_host(devices.library.DMatrix, request.first, request.arg("y"), **options)()
            return verifying.of_boosters(twin.get_booster(), model.get_booster(), matrix)

        return Twin(
            _on_host(request.callee, twin, *request.args, **{**request.kwargs, "verbose": False}), compare
        )


class Training(_Training):
    functions = "xgboost.{train,cv}"

    def work(self, request: TrainingCall) -> Work:
        trees = request.arg("num_boost_round") * int(request.parameters.get("num_class") or 1)
        size = sizes.of_training(request.parameters, request.arg("dtrain"), trees)
        return size._replace(times=size.times * request.arg("nfold")) if request.method == "cv" else size

    def _train_on_gpu(self, request: TrainingCall) -> Any:
        with devices.quietly():
            return _with_device(request, "cuda")()

    def twin(self, request: TrainingCall) -> Twin:
        self._check_has_no_own_code(request)
        if request.method == "cv":
            run = functools.partial(_with_device(request, "cpu"), verbose_eval=None)
            return Twin(run, lambda cpu, gpu: scores.of_histories(cpu, accelerator.bare(gpu)))
        run = functools.partial(_with_device(request, "cpu"), verbose_eval=False, evals_result=None)
        return Twin(run, lambda cpu, gpu: verifying.of_boosters(cpu, gpu, request.arg("dtrain")))


def _with_device(request: TrainingCall, device: str) -> Callable[..., Any]:
    def with_device(given: Any) -> Any:
        return {**given, "device": device} if isinstance(given, Mapping) else [*given, ("device", device)]

    args, kwargs = request.with_first(with_device).given
    return functools.partial(request.callee, *args, **kwargs)


def _on_host(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Callable[[], Any]:
    return with_real_frames(functools.partial(function, *args, **kwargs), fetches=True)


class Predicting(_Boosting):
    functions = "Model.{apply,inplace_predict,predict,predict_proba,score}"

    def work(self, request: PredictingCall) -> Work:
        trees = request.booster.num_boosted_rounds() * max(request.parameters.get("n_classes_", 0) - 1, 1)
        return sizes.of_use(request.parameters, request.first, trees)

    def refusal(self, request: PredictingCall) -> str | None:
        if request.settings is None:
            return "the model has not been fitted"
        return devices.build_obstacle() or devices.predicting_obstacle(request.settings)

    def run(self, request: PredictingCall) -> Any:
        if request.names_gpu:
            with devices.lock_of(request.booster).sharing():
                result = self._predict(request)
            return self._checked(request, result, devices.is_on_gpu(request.booster))
        # Changing the device would make the threads that use this model on the CPU wait for each other.
        if not cuda.usable():
            raise Refused(FOUND_NO_GPU)
        with devices.moved(request.booster, "cuda", back_to="cpu"):
            if not devices.is_on_gpu(request.booster):
                raise Refused(FOUND_NO_GPU)
            return self._predict(request)

    def _predict(self, request: PredictingCall) -> Any:
        if request.method == "score":
            # The labels go to scikit-learn's metric, which needs their proxy to fetch them.
            return request.callee(request.subject, *request.args, **request.kwargs)
        result = request.on_gpu()
        is_proxy = accelerator.bare(request.first) is not request.first
        return result.get() if is_proxy and hasattr(result, "__cuda_array_interface__") else result

    def twin(self, request: PredictingCall) -> Twin:
        predict = _on_host(request.callee, request.subject, *request.args, **request.kwargs)
        on_cpu = devices.moved(request.booster, "cpu", back_to="cuda" if request.names_gpu else "cpu")
        return Twin(on_cpu(predict), verifying.of_outputs)
