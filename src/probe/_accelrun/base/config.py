"""What accelrun tells every process of a run, through one environment variable."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class Row(NamedTuple):
    """The fields of an accelerator's row that the probe needs. `accelerators.toml` explains them."""

    name: str
    imports: list[str]
    package: str | None
    launcher: str | None
    preload: list[str]
    loads_first: bool
    optional: bool = False


class Config(NamedTuple):
    #: The run's private folder, or None when none could be made.
    folder: str | None = None
    on_gpu: bool = False
    #: The accelerators that the run uses, in loading order.
    accelerators: Sequence[Row] = ()
    #: The package of every accelerator, whether or not the run uses it.
    gpu_packages: Sequence[str] = ()
    #: Whether calls are recorded.
    profile: bool = False
    #: Whether RAPIDS is left as it comes, with no guard, rescue or repair.
    stock: bool = False
    #: Whether each call goes where it finishes sooner.
    fastest: bool = False
    #: Under `fastest`, the accelerators that stay off, since the script's last run had no use for them.
    left_off: Sequence[str] = ()
    #: Under `fastest`, those that start before the script does, since its last run had a call for them.
    ahead: Sequence[str] = ()
    #: The accelerators whose every call falls back, each with why.
    obstacles: Mapping[str, str] = {}
    #: Whether the run stays on the CPU, and records what a GPU would make of each call.
    forecast: bool = False
    #: What the costs of calls depend on: the cores that the run may use, and its first GPU or the forecast's.
    cores: int = 1
    gpu_capability: str | None = None
    gpu_bandwidth: int | None = None
    gpu_bytes: int | None = None
    #: The release of RAPIDS, as in "26.10".
    release: str | None = None
    #: Whether each GPU call of the user's is also worked out on the CPU.
    verify: bool = False
    #: Whether the user's own environment has pyarrow, which RAPIDS brings and pandas then uses for text.
    user_has_pyarrow: bool = True
    #: The interpreter of that environment, if the run has one of the store's on top of it.
    users_python: str | None = None
    managed_memory: bool = True
    #: Whether a memory pool starts small and grows, which leaves room for workers.
    small_pool: bool = False
    #: Whether to refuse the run when CUDA cannot start.
    check_cuda: bool = False
    #: Whether to wait for the GPU before reading the clock.
    synchronize: bool = False
    #: Whether the script looks as if it starts workers, for which a warm run then prepares.
    expects_workers: bool = False
    #: Whether a cold run does so too, with a second process that loads RAPIDS.
    spawns_a_nursery: bool = False
    #: Whether this is that process, or one of its forks.
    is_nursery: bool = False
    #: The GPUs to spread workers over.
    spread: Sequence[str] = ()
    #: CUDA_VISIBLE_DEVICES as the run began.
    visible: str | None = None
    #: Installed packages that count as the user's code.
    own: Sequence[str] = ()
    #: Whether the run is that of a live kernel, which lasts for hours and is idle for most of them.
    in_kernel: bool = False


#: Only the functions below set this.
current = Config()


def load(text: str, **changes: object) -> None:
    global current
    fields = {**json.JSONDecoder().decode(text), **changes}
    fields["accelerators"] = [Row(*(row[name] for name in Row._fields)) for row in fields["accelerators"]]
    current = Config(**fields)


def change(**fields: Any) -> None:
    global current
    current = current._replace(**fields)
