"""The size of a call, in the terms in which its costs were measured."""

from typing import NamedTuple

#: The curve of a call that does no work on either side, such as `len`.
NOTHING = "nothing"


class Work(NamedTuple):
    #: The name of its curves in `measured.json`.
    curve: str
    #: What its time on the CPU is roughly proportional to, such as rows times columns.
    amount: float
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
    #: Why the GPU can be far slower at this call than its curve says.
    cliff: str | None = None
    #: The file or the folder that it reads, and its bytes.
    input: tuple[str, int] | None = None
