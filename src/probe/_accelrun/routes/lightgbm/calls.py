"""LightGBM's calls, and their parameters under whichever of their names."""

import functools
import sys
from collections.abc import Mapping
from typing import Any

from ... import accelerator
from ..boosting import BoostingCall
from . import opencl


class TrainingCall(BoostingCall):
    """An estimator's `fit`, `train` or `cv`."""

    accelerator = library = "lightgbm"

    def __init__(self, *call: Any) -> None:
        super().__init__(*call)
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
        self._settle(None if device is None else "gpu" if str(device).lower() in ("gpu", "cuda") else "cpu")

    def parameter(self, name: str, default: Any = None) -> Any:
        found = (self._parameters.get(each) for each in _names_of(name))
        return next((value for value in found if value is not None), default)

    @property
    def table(self) -> Any:
        """Its rows, unless a `Dataset` has let go of them."""
        return accelerator.bare(self.first if self.dataset is None else self.dataset.data)


@functools.cache
def _names_of(name: str) -> list[str]:
    """The main one comes last, since an estimator always has a value under its own name for it."""
    return [*sorted(sys.modules["lightgbm.basic"]._ConfigAliases.get(name) - {name}), name]
