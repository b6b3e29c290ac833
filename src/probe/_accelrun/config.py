"""What accelrun tells every process of a run, through one environment variable."""

from __future__ import annotations

import json
from typing import NamedTuple


class Config(NamedTuple):
    #: The run's private folder, or None when none could be made.
    folder: str | None
    on_gpu: bool
    #: "cudf" and "cuml", in loading order.
    accelerators: list[str]
    #: Whether calls are recorded.
    profile: bool
    managed_memory: bool
    #: Whether cuDF's pool starts small and grows, which leaves room for workers.
    small_pool: bool
    #: Whether to refuse the run when CUDA cannot start.
    check_cuda: bool
    #: Whether to wait for the GPU before reading the clock.
    synchronize: bool
    #: The GPUs to spread workers over.
    spread: list[str]
    #: CUDA_VISIBLE_DEVICES as the run began.
    visible: str | None
    #: Installed packages that count as the user's code.
    own: list[str]


#: Set by `load`, before anything else in this package runs.
current: Config


def load(text: str) -> None:
    global current
    current = Config(**json.loads(text))
