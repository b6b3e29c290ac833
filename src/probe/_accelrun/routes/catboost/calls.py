"""CatBoost's calls, and what the script has said of their device."""

from collections.abc import Callable, Mapping
from typing import Any

from ... import accelerator
from ...request import NAMES_THE_CPU, Request
from ..real_frames import with_real_frames


class TrainingCall(Request):
    """A model's `fit`, `train` or `cv`."""

    accelerator = library = "catboost"
    is_users_object = True

    def __init__(self, *call: Any) -> None:
        super().__init__(*call)
        self.reported = f"{'catboost' if self.subject is None else type(self.subject).__name__}.{self.method}"
        given = self.arg("params") if self.subject is None else vars(self.subject).get("_init_params")
        self.parameters: Mapping[str, Any] = given if isinstance(given, Mapping) else {}
        device = self.parameters.get("task_type")
        self.names_gpu = device == "GPU"
        self.kept_because = None if device is None or self.names_gpu else NAMES_THE_CPU

    def parameter(self, *names: str) -> Any:
        """The first that is set, among the call's arguments or the model's parameters."""
        found = (value for name in names for value in (self.arg(name), self.parameters.get(name)))
        return next((value for value in found if value is not None), None)

    @property
    def table(self) -> Any:
        """A frame, an array or a `Pool`."""
        return accelerator.bare(self.parameter("X", "pool", "dtrain"))

    @property
    def as_written(self) -> Callable[[], Any]:
        return with_real_frames(super().as_written, fetches=True)
