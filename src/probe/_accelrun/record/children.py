"""Notices when the user's code starts a Python that the probe cannot follow."""

import os
import re
from collections.abc import Mapping
from typing import Any

from ..hooks import Arguments, hook, patch
from . import journal, ownership, sites


def escapes(args: Any, variables: Mapping[Any, Any]) -> bool:
    words = [os.fsdecode(word) for word in args] if isinstance(args, (list, tuple)) else []
    if not words or not os.path.basename(words[0]).startswith("python"):
        return False
    if len(words) > 1 and re.fullmatch(r"-[bBOqsuv]*[IES][bBOqsuvIEScm]*", words[1]):
        return True
    given = {os.fsdecode(name): os.fsdecode(value) for name, value in variables.items()}
    has_settings = "_ACCELRUN_RUN" in given and "_ACCELRUN_IMPORTS" in given
    return not has_settings or ownership.PROBE_FOLDER not in given.get("PYTHONPATH", "")


@hook
def attach(subprocess: Any) -> None:
    patch(subprocess.Popen, "__init__", after=_check)


@hook
def _check(given: Arguments, _result: object, error: object) -> None:
    args, variables = getattr(given.args[0], "args", None), given.kwargs.get("env")
    if error is None and escapes(args, os.environ if variables is None else variables):
        site = sites.of_caller()
        if site.file is not None and site.through == ownership.PLUMBING:
            journal.tell("gap", f"{site.place()} starts a Python without the probe, and so without the GPU")
