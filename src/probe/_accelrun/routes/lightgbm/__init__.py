"""LightGBM, whose wheel reaches the GPU through OpenCL. Its parameter `device_type` is the switch."""

from functools import partial
from typing import Any

from ... import route
from ...accelerator import Accelerator
from ...base.hooks import Function, hook
from ...entries import function, timed
from ...request import Request
from . import opencl
from .calls import TrainingCall
from .training import Training


class Adapter(Accelerator):
    def add_routes(self, corrects: bool) -> None:
        route.add(Training(self))

    @hook
    def wrap_functions(self, library: Any) -> None:
        opencl.attach(library)
        for name in ("train", "cv"):
            function.watch(library, name, partial(_describe, name), "lightgbm")
        for name in ("LGBMModel", "LGBMClassifier", "LGBMRegressor", "LGBMRanker"):
            function.watch(getattr(library, name), "fit", partial(_describe, "fit"), "lightgbm")

    def set_up_memory(self) -> None:
        opencl.choose_driver()


@hook
def _describe(name: str, plain: Function, args: Any, kwargs: Any, _caller: object) -> Request | None:
    if timed.is_within("lightgbm"):
        return None
    if name != "fit":
        return TrainingCall(f"lightgbm.{name}", None, args, kwargs, plain)
    return TrainingCall("Model.fit", args[0], args[1:], kwargs, plain) if args else None
