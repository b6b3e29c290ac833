"""XGBoost, whose ordinary wheel has CUDA built in. Its parameter `device` is the switch."""

from functools import partial
from typing import Any

from ... import route
from ...accelerator import Accelerator
from ...base.hooks import Function, hook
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

    @hook
    def wrap_functions(self, library: Any) -> None:
        devices.attach(library)
        frames.attach(library)
        for name in ("train", "cv"):
            function.watch(library, name, partial(_describe, name), "xgboost")
        for name in ("predict", "inplace_predict"):
            function.watch(library.Booster, name, partial(_describe, name), "xgboost")
        bases = {base for name in _ESTIMATORS for base in getattr(library, name, object).__mro__}
        # `score` is scikit-learn's, where that is installed.
        for name in ("fit", "apply", "predict", "predict_proba", "score"):
            for owner in (base for base in bases if name in vars(base)):
                function.watch(owner, name, partial(_describe, name), owner.__module__.partition(".")[0])


@hook
def _describe(name: str, plain: Function, args: Any, kwargs: Any, _caller: object) -> Request | None:
    if timed.open_library() == "xgboost":
        return None
    if name in ("train", "cv"):
        return TrainingCall(f"xgboost.{name}", None, args, kwargs, plain)
    if not args or not isinstance(args[0], (devices.library.XGBModel, devices.library.Booster)):
        return None
    kind = TrainingCall if name == "fit" else PredictingCall
    return kind(f"Model.{name}", args[0], args[1:], kwargs, plain)
