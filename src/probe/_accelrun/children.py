"""Notices when the user's code starts a Python that the probe cannot follow."""

from __future__ import annotations

import functools
import os
import re
import sys
from typing import Any

from . import journal
from .ownership import PLUMBING
from .sites import drop_frame, locate

_RUNTIME = os.path.dirname(os.path.dirname(__file__))


def _escapes(args: Any, variables: Any) -> bool:
    words = [os.fsdecode(word) for word in args] if isinstance(args, (list, tuple)) else []
    if not words or not os.path.basename(words[0]).startswith("python"):
        return False
    skips_site = len(words) > 1 and re.fullmatch(r"-[bBOqsuv]*[IES][bBOqsuvIEScm]*", words[1]) is not None
    return skips_site or "_ACCELRUN_RUN" not in variables or _RUNTIME not in variables.get("PYTHONPATH", "")


def attach(subprocess: Any) -> None:
    start = subprocess.Popen.__init__

    @functools.wraps(start)
    def watched(self: object, /, *args: Any, **kwargs: Any) -> None:
        try:
            start(self, *args, **kwargs)
        except BaseException as error:
            drop_frame(error)
            raise
        variables = kwargs.get("env")
        if _escapes(getattr(self, "args", None), os.environ if variables is None else variables):
            file, line, through, _ = locate(sys._getframe(1))
            if file is not None and through == PLUMBING:
                place = f"{os.path.basename(file)}:{line}"
                journal.tell("gap", f"{place} starts a Python without the probe, and so without the GPU")

    subprocess.Popen.__init__ = watched
