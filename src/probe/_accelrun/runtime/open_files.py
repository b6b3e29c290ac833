"""Saves what a script has written to files that it never closes.

Python closes a file by releasing whatever holds it. But RAPIDS's objects are never released, so a
script that hands them a function, such as a pandas accessor, has its globals kept along with it.
"""

import contextlib
import gc
import io
import os
import stat
from typing import Any

from ..base.hooks import hook

#: The base of all file classes. An `isinstance` would wake every lazy proxy object.
_FILE = io.IOBase.__base__
#: A text file writes to a class such as gzip's (depth 0), that to a buffer, and that to the file itself.
_DEPTHS: dict[type, int] = {io.TextIOWrapper: -1, io.BufferedWriter: 1, io.BufferedRandom: 1, io.FileIO: 2}


def _may_block(file: Any) -> bool:
    """A daemon thread may be waiting on a pipe or a socket, with its lock held."""
    try:
        return not stat.S_ISREG(os.fstat(file.fileno()).st_mode)
    except Exception:
        return False


@hook
def call_on_each(method: str) -> None:
    """Call a method of every open file, wrappers first. Files that `gc.freeze` has hidden are left out."""
    objects = gc.get_objects()
    kinds = {kind for kind in set(map(type, objects)) if _FILE in kind.__mro__}
    files = [item for item in objects if type(item) in kinds and not _may_block(item)]
    for file in sorted(files, key=lambda file: _DEPTHS.get(type(file), 0)):
        with contextlib.suppress(Exception):
            getattr(file, method)()
