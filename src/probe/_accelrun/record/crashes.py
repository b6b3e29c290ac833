"""Has Python write its stack to the run's folder when a signal such as SIGSEGV ends the process."""

import faulthandler
import fcntl
import resource

from ..base import config
from ..base.hooks import hook


@hook
def watch(name: str) -> None:
    """`profile::crash` reads the file `NAME.crash`. A user who has turned faulthandler on keeps it."""
    if config.current.folder is None or faulthandler.is_enabled():
        return
    try:
        with open(f"{config.current.folder}/{name}.crash", "ab") as file:
            # A script may close every descriptor, and a low number would soon be one of its own files.
            high = min(resource.getrlimit(resource.RLIMIT_NOFILE)[0], 1024) - 8
            faulthandler.enable(fcntl.fcntl(file, fcntl.F_DUPFD_CLOEXEC, high), all_threads=False)
    except OSError:
        # The journal says so when the folder is full or gone.
        return
