"""XGBoost, whose ordinary wheel has CUDA built in. Its parameter `device` is the switch."""

import functools
from collections.abc import Iterator
from typing import Any

from ..switching import Describe, SwitchAdapter
from . import devices, frames, jobs

_ESTIMATORS = ("XGBModel", "XGBClassifier", "XGBRegressor", "XGBRanker", "XGBRFClassifier", "XGBRFRegressor")
_USES = ("apply", "predict", "predict_proba")


class Adapter(SwitchAdapter):
    def load(self) -> None:
        """The script has imported all that it needs."""

    def functions(self, library: Any) -> Iterator[tuple[Any, str, Describe]]:
        devices.attach(library)
        frames.attach(library)
        for name in ("train", "cv"):
            yield library, name, functools.partial(jobs.Train, name)
        for name in ("predict", "inplace_predict"):
            yield library.Booster, name, functools.partial(jobs.Use, name)
        for cls in (getattr(library, name) for name in _ESTIMATORS if hasattr(library, name)):
            if "fit" in vars(cls):
                yield cls, "fit", jobs.Fit
            # `score` is scikit-learn's, where that is installed.
            for name in (*filter(vars(cls).__contains__, _USES), *["score"] * hasattr(cls, "score")):
                yield cls, name, functools.partial(jobs.Use, name)
