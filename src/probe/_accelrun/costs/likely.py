"""For a forecast: how long a call would take on the GPU, once it is known how long it took on the CPU."""

import functools

from . import NOTHING, Machine, Work, moving, on_cpu, on_gpu, rewritten

#: What a call costs on the GPU before it does any work, where no curve says so.
LEAST_SECONDS = 0.003
#: What it costs to go through a proxy.
PROXY_SECONDS = 0.0001


def seconds_on_gpu(work: Work | None, measured: float, machine: Machine) -> float:
    """A call that took longer than its curve says has more work in it, or else ran on a slower CPU.

    Only the first would slow the GPU too, and nothing tells the two apart. So the GPU's time is scaled by
    the square root of that ratio. With no curve, no gain is claimed.
    """
    if work is None:
        return measured + LEAST_SECONDS
    if work.curve == NOTHING:
        return PROXY_SECONDS
    fixed, growing, expected = _parts(work, machine)
    return float(fixed + growing * (measured / expected) ** 0.5)


def seconds_on_cpu(work: Work | None, measured: float, machine: Machine) -> float:
    """For a call that a GPU run makes on the CPU. A frame is fetched for it, and uploaded again later."""
    cells = work.cells if work and work.curve != NOTHING else 0
    return measured + moving("fetch", cells, machine) + moving("upload", cells, machine) + PROXY_SECONDS


def seconds_rewritten(work: Work | None, measured: float, machine: Machine) -> float:
    """The rewrite runs on the CPU too, so it is slower or faster here by as much as the call was."""
    return measured if work is None else measured * min(rewritten(work) / on_cpu(work, machine), 1.0)


@functools.lru_cache(maxsize=256)
def _parts(work: Work, machine: Machine) -> tuple[float, float, float]:
    fixed = 0.0 if work.parts else on_gpu(work._replace(amount=0), machine)
    return fixed, on_gpu(work, machine) - fixed, on_cpu(work, machine)
