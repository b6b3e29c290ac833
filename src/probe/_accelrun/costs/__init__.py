"""What a call costs on each side. `benches/costs.py` writes `measured.json`. Nothing here reads a clock."""

import bisect
import functools
from typing import NamedTuple

from ..base import data_files

#: The curve of a call that does no work on either side, such as `len`.
NOTHING = "nothing"
#: Twice the cores make a parallel call 2 ** 0.75 times faster, since memory does not keep up.
PARALLEL_GAIN = 0.75
#: The memory bandwidth of a typical GPU of each compute capability, in GB/s. It stands for the GPU's speed.
BANDWIDTH = {"7.0": 900, "7.5": 320, "8.0": 1550, "8.6": 600, "8.9": 500, "9.0": 3350, "10.0": 8000}
OTHER_BANDWIDTH = 900
#: GPUs of any other compute capability have few units for float64. Bulk work takes them so many times longer.
QUICK_IN_FLOAT64, SLOWNESS_IN_FLOAT64 = ("7.0", "8.0", "9.0", "10.0"), 3
#: Each curve is a list of amounts and seconds, for the side `cpu`, `gpu`, or `rewritten` for the CPU.
#: Under `rates`, each side has the seconds that one unit of each of a call's `Parts` takes.
measured = data_files.reader("measured.json", beside=__file__)


class Parts(NamedTuple):
    """The work of a call whose time has several sources, such as a fit's rounds, its rows and its cells."""

    #: Those that neither more cores nor a faster GPU would shorten.
    serial: tuple[float, ...]
    #: Those that the CPU's cores share, on either side.
    parallel: tuple[float, ...]
    #: Those that a GPU takes over.
    bulk: tuple[float, ...]
    #: Those that only the call as written has.
    spared: tuple[float, ...] = ()

    def on(self, side: str, slowness: float = 1.0, gpu_slowness: float = 1.0) -> list[float]:
        """One amount for each of that side's rates."""
        if side == "cpu":
            return [*self.serial, *(part * slowness for part in (*self.parallel, *self.bulk, *self.spared))]
        return [
            *self.serial,
            *(part * slowness for part in self.parallel),
            *(part * gpu_slowness for part in self.bulk),
        ]


class Work(NamedTuple):
    """The size of a call, in the terms in which its costs were measured."""

    #: The name of its curves in `measured.json`.
    curve: str
    #: What its time on the CPU is roughly proportional to, such as rows times columns.
    amount: float = 0
    #: How many threads it may use on the CPU, as `n_jobs` says it. None where more cores are no help.
    threads: int | None = None
    #: How much memory it needs on the GPU.
    gpu_bytes: float = 0
    #: How many cells of its data lie on each side, and would have to be moved for a call on the other.
    cells_on_gpu: float = 0
    cells_on_host: float = 0
    #: For a frame, the cells that it reads or works on. The script is likely to go on using them.
    cells: float = 0
    #: How many times over it does what the curves measured.
    times: float = 1.0
    #: The GPU goes through a frame's columns one at a time. This is how many such steps the call takes.
    column_steps: float = 0
    #: Why the GPU can be far slower at this call than its curve says.
    cliff: str | None = None
    #: The file or the folder that it reads, and its bytes.
    input: tuple[str, int] | None = None
    #: In place of `amount`, for a call that has rates and no curves.
    parts: Parts | None = None


class Machine(NamedTuple):
    cores: int = 1
    #: The GPU's compute capability and memory, where they are known.
    capability: str | None = None
    gpu_bytes: int | None = None
    #: In GB/s, where the very model of GPU is known.
    bandwidth: int | None = None


@functools.cache
def is_measured(curve: str) -> bool:
    sides = {side for side in ("cpu", "gpu", "rewritten") if len(measured()[side].get(curve, ())) > 1}
    sides |= set(measured()["rates"].get(curve, ()))
    return curve == NOTHING or ("cpu" in sides and len(sides) > 1)


def start_seconds(library: str) -> float:
    """What it takes to load the library's accelerator and make a first call on the GPU."""
    return float(measured()["machine"]["start_seconds"][library])


def started_with(library: str) -> list[str]:
    """The libraries whose start on the GPU includes most of this one's."""
    return list(measured()["machine"]["started_with"].get(library, ()))


def cores_used(threads: int, cores: int) -> int:
    """`threads` is as `n_jobs` says it, where -1 is all cores."""
    return max(cores + 1 + threads if threads < 0 else min(threads, cores), 1)


@functools.lru_cache(maxsize=256)
def on_cpu(work: Work, machine: Machine) -> float:
    if work.parts:
        return _by_rates("cpu", work, machine)
    if work.threads is None:
        return _seconds("cpu", work, 1.0)
    cores = cores_used(work.threads, machine.cores)
    return _seconds("cpu", work, (measured()["machine"]["cores"] / cores) ** PARALLEL_GAIN)


@functools.lru_cache(maxsize=256)
def on_gpu(work: Work, machine: Machine) -> float:
    ours, theirs = (
        BANDWIDTH.get(each or "", OTHER_BANDWIDTH)
        for each in (machine.capability, measured()["machine"]["capability"])
    )
    # A faster GPU gets no credit, since much of a call's time goes to moving its data.
    slowness = max(theirs / (machine.bandwidth or ours), 1.0)
    if work.parts:
        in_float64 = 1 if machine.capability in QUICK_IN_FLOAT64 else SLOWNESS_IN_FLOAT64
        return _by_rates("gpu", work, machine, slowness * in_float64)
    by_columns = _seconds("gpu", Work("columns", work.column_steps), 1.0) if work.column_steps else 0.0
    return _seconds("gpu", work, slowness) + by_columns


def rewritten(work: Work) -> float:
    """By a route that needs no GPU. It makes one pass where the call as written makes `times` as many."""
    if work.parts:
        return _by_rates("rewritten", work, Machine())
    return _seconds("rewritten", work._replace(times=1.0), 1.0)


def moving(way: str, cells: float, machine: Machine) -> float:
    """`way` is "fetch" or "upload"."""
    return on_gpu(Work(way, cells), machine) if cells else 0.0


def _by_rates(side: str, work: Work, machine: Machine, gpu_slowness: float = 1.0) -> float:
    cores = cores_used(work.threads, machine.cores) if work.threads else None
    slowness = (measured()["machine"]["cores_of_rates"] / cores) ** PARALLEL_GAIN if cores else 1.0
    amounts = work.parts.on(side, slowness, gpu_slowness) if work.parts else []
    rates = measured()["rates"][work.curve][side]
    return float(sum(rate * amount for rate, amount in zip(rates, amounts, strict=True)) * work.times)


@functools.cache
def _curve(side: str, name: str) -> list[tuple[float, float]]:
    """Less work takes no longer than more, so a point that says otherwise was disturbed."""
    points = measured()[side][name]
    return [(amount, min(seconds for _, seconds in points[at:])) for at, (amount, _) in enumerate(points)]


def _seconds(side: str, work: Work, slowness: float) -> float:
    """A straight line between the two nearest points. Only the part above a call's fixed cost is scaled."""
    if work.curve == NOTHING:
        return 0.0
    points = _curve(side, work.curve)
    after = min(max(bisect.bisect(points, (work.amount,)), 1), len(points) - 1)
    (left, low), (right, high) = points[after - 1 : after + 1]
    fixed = points[0][1]
    whole = low + (high - low) * (work.amount - left) / (right - left)
    return float(fixed + max(whole - fixed, 0.0) * slowness) * work.times
