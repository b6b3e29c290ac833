"""XGBoost's calls, and what the script has said of their device."""

import functools
from collections.abc import Callable
from typing import Any

from ...base.hooks import call_within
from ..boosting import BoostingCall
from . import devices


class XgboostCall(BoostingCall):
    accelerator = library = "xgboost"
    takes_gpu_frames = True
    parameters: dict[str, Any]


class TrainingCall(XgboostCall):
    """An estimator's `fit`, `train` or `cv`."""

    def __init__(self, *call: Any) -> None:
        super().__init__(*call)
        if self.subject is None:
            self.parameters = devices.as_dict(self.arg("params"))
        else:
            self.parameters = {**vars(self.subject), **(vars(self.subject).get("kwargs") or {})}
        self._settle(devices.named_in(self.parameters))


class PredictingCall(XgboostCall):
    """Any use of a trained model."""

    def __init__(self, *call: Any) -> None:
        super().__init__(*call)
        is_booster = isinstance(self.subject, devices.library.Booster)
        self.booster: Any = self.subject if is_booster else vars(self.subject).get("_Booster")
        self.parameters = {} if is_booster else vars(self.subject)
        #: The booster's own settings, as XGBoost saves them.
        self.settings = None if self.booster is None else devices.settings_of(self.booster)
        named = devices.named_in(self.parameters)
        self._settle(named or (self.settings and devices.named_for(self.booster, self.settings)) or None)

    @property
    def as_written(self) -> Callable[[], Any]:
        if self.booster is None:
            return super().as_written
        return functools.partial(call_within, devices.lock_of(self.booster).sharing(), super().as_written)
