"""What accelrun tells a live kernel, beside the settings of its run."""

import json
import os
from typing import Any, NamedTuple

VARIABLE = "_ACCELRUN_KERNEL"


class Kernel(NamedTuple):
    """It is `run::kernel::KernelConfig`, which explains the fields."""

    binary: str
    prefix: str
    users_python: str | None
    lease: str | None
    notice: str | None
    pending: list[str] | None
    circumstances: dict[str, Any]

    @staticmethod
    def from_variable() -> "Kernel":
        """A kernel that this one starts is then a worker like any other."""
        return Kernel(**json.loads(os.environ.pop(VARIABLE)))
