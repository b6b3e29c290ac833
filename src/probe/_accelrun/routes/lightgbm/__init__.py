"""LightGBM, whose wheel reaches the GPU through OpenCL. Its parameter `device_type` is the switch."""

from typing import Any

from ... import route
from ...accelerator import Accelerator
from ...base.hooks import hook
from .. import boosting
from . import opencl
from .calls import TrainingCall
from .training import Training


class Adapter(Accelerator):
    def add_routes(self, corrects: bool) -> None:
        route.add(Training(self))

    @hook
    def wrap_functions(self, library: Any) -> None:
        opencl.attach(library)
        boosting.watch_training(
            library, TrainingCall, ("LGBMModel", "LGBMClassifier", "LGBMRegressor", "LGBMRanker")
        )

    def set_up_memory(self) -> None:
        opencl.choose_driver()
