"""Records calls in a process that accelrun did not start, such as a worker on a Skyward node."""

from .. import accelerators
from ..hooks import hook, protected
from ..record import calls
from . import config, cuda


def record_into(folder: str, settings: str) -> None:
    """Begin a new journal in `folder`. The process has turned the accelerators on by itself."""
    is_first = not config.current.accelerators
    config.load(settings, folder=folder)
    calls.start_new_journal()
    protected(_start)(is_first)


@hook
def _start(is_first: bool) -> None:
    for adapter in accelerators.chosen():
        if is_first:
            adapter.watch_calls(bool)
        adapter.report_if_unseen(" on a node")
    cuda.start()
    cuda.wait()
    calls.start()
