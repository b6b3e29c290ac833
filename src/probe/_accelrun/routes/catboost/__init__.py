"""CatBoost, whose ordinary wheel has CUDA built in. Its parameter `task_type` is the switch."""

from typing import Any

from ... import route
from ...accelerator import Accelerator
from ...base.hooks import hook
from .. import boosting
from .calls import TrainingCall
from .training import Training


class Adapter(Accelerator):
    def add_routes(self, corrects: bool) -> None:
        route.add(Training(self))

    @hook
    def wrap_functions(self, library: Any) -> None:
        boosting.watch_training(
            library, TrainingCall, ("CatBoost", "CatBoostClassifier", "CatBoostRegressor")
        )
