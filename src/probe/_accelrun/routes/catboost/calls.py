"""CatBoost's calls, and what the script has said of their device."""

from collections.abc import Mapping
from typing import Any

from ... import accelerator
from ..boosting import BoostingCall


class TrainingCall(BoostingCall):
    """A model's `fit`, `train` or `cv`."""

    accelerator = library = "catboost"

    def __init__(self, *call: Any) -> None:
        super().__init__(*call)
        given = self.arg("params") if self.subject is None else vars(self.subject).get("_init_params")
        self.parameters: Mapping[str, Any] = given if isinstance(given, Mapping) else {}
        device = self.parameters.get("task_type")
        self._settle(None if device is None else "gpu" if device == "GPU" else "cpu")

    def parameter(self, *names: str) -> Any:
        """The first that is set, among the call's arguments or the model's parameters."""
        found = (value for name in names for value in (self.arg(name), self.parameters.get(name)))
        return next((value for value in found if value is not None), None)

    @property
    def table(self) -> Any:
        """A frame, an array or a `Pool`."""
        return accelerator.bare(self.parameter("X", "pool", "dtrain"))
