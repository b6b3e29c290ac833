"""CatBoost, whose ordinary wheel has CUDA built in. Its parameter `task_type` is the switch."""

from functools import partial
from typing import Any

from ... import route
from ...accelerator import Accelerator
from ...base.hooks import Function, hook
from ...entries import function, timed
from ...request import Request
from .calls import TrainingCall
from .training import Training


class Adapter(Accelerator):
    def add_routes(self, corrects: bool) -> None:
        route.add(Training(self))

    @hook
    def wrap_functions(self, library: Any) -> None:
        for name in ("train", "cv"):
            function.watch(library, name, partial(_describe, name), "catboost")
        for name in ("CatBoost", "CatBoostClassifier", "CatBoostRegressor"):
            function.watch(getattr(library, name), "fit", partial(_describe, "fit"), "catboost")


@hook
def _describe(name: str, plain: Function, args: Any, kwargs: Any, _caller: object) -> Request | None:
    if timed.is_within("catboost"):
        return None
    if name != "fit":
        return TrainingCall(f"catboost.{name}", None, args, kwargs, plain)
    return TrainingCall("Model.fit", args[0], args[1:], kwargs, plain) if args else None
