"""LightGBM's calls, and their parameters under whichever of their names."""

import functools
import sys
from collections.abc import Callable, Mapping
from typing import Any

from ... import accelerator
from ...request import NAMES_THE_CPU, Request
from ..real_frames import with_real_frames
from . import opencl


class TrainingCall(Request):
    """An estimator's `fit`, `train` or `cv`."""

    accelerator = library = "lightgbm"
    is_users_object = True

    def __init__(self, *call: Any) -> None:
        super().__init__(*call)
        self.reported = f"{'lightgbm' if self.subject is None else type(self.subject).__name__}.{self.method}"
        #: The `Dataset` that is given to `train` or `cv`.
        self.dataset: Any = self.arg("train_set")
        if self.subject is None:
            # Another thread's call may have put the device among the dataset's, where it counts for nothing.
            own = {**(getattr(self.dataset, "params", None) or {}), **dict.fromkeys(opencl.PARAMETERS)}
            given = self.arg("params")
        else:
            own, given = vars(self.subject), vars(self.subject).get("_other_params")
        self._parameters = {
            name: value for each in (own, given) if isinstance(each, Mapping) for name, value in each.items()
        }
        device = self.parameter("device_type")
        self.names_gpu = device is not None and str(device).lower() in ("gpu", "cuda")
        self.kept_because = None if device is None or self.names_gpu else NAMES_THE_CPU

    def parameter(self, name: str, default: Any = None) -> Any:
        found = (self._parameters.get(each) for each in _names_of(name))
        return next((value for value in found if value is not None), default)

    @property
    def table(self) -> Any:
        """Its rows, unless a `Dataset` has let go of them."""
        return accelerator.bare(self.first if self.dataset is None else self.dataset.data)

    @property
    def as_written(self) -> Callable[[], Any]:
        return with_real_frames(super().as_written, fetches=True)


@functools.cache
def _names_of(name: str) -> list[str]:
    """The main one comes last, since an estimator always has a value under its own name for it."""
    return [*sorted(sys.modules["lightgbm.basic"]._ConfigAliases.get(name) - {name}), name]
