"""XGBoost, whose ordinary wheel has CUDA built in. Its parameter `device` is the switch."""

from typing import Any

from ... import imports, route
from ...accelerator import Accelerator
from ...base.hooks import Function, hook, protected
from ...entries import function, timed
from ...request import Request
from . import devices, frames
from .calls import PredictingCall, TrainingCall
from .routes import Fitting, Predicting, Training

_ESTIMATORS = ("XGBModel", "XGBClassifier", "XGBRegressor", "XGBRanker", "XGBRFClassifier", "XGBRFRegressor")


class Adapter(Accelerator):
    def add_routes(self, corrects: bool) -> None:
        for kind in (Fitting, Training, Predicting):
            route.add(kind(self))

    def watch_library(self) -> None:
        super().watch_library()
        imports.after("xgboost", protected(_watch))


@hook
def _watch(library: Any) -> None:
    devices.attach(library)
    frames.attach(library)
    for name in ("train", "cv"):
        function.watch(library, name, _Member(name).describe, "xgboost")
    for name in ("predict", "inplace_predict"):
        function.watch(library.Booster, name, _Member(name).describe, "xgboost")
    bases = {base for name in _ESTIMATORS for base in getattr(library, name, object).__mro__}
    # `score` is scikit-learn's, where that is installed.
    for name in ("fit", "apply", "predict", "predict_proba", "score"):
        for owner in (base for base in bases if name in vars(base)):
            function.watch(owner, name, _Member(name).describe, owner.__module__.partition(".")[0])


class _Member:
    def __init__(self, name: str) -> None:
        self.name = name

    @hook
    def describe(self, plain: Function, args: Any, kwargs: Any, _caller: object) -> Request | None:
        outer = timed.open_model_call()
        if outer is not None and outer.library == "xgboost":
            return None
        if self.name in ("train", "cv"):
            return TrainingCall(f"xgboost.{self.name}", None, args, kwargs, plain)
        if not args or not isinstance(args[0], (devices.library.XGBModel, devices.library.Booster)):
            return None
        kind = TrainingCall if self.name == "fit" else PredictingCall
        return kind(f"Model.{self.name}", args[0], args[1:], kwargs, plain)
