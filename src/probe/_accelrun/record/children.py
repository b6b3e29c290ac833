"""Notices when the script starts a Python that the probe cannot follow."""

import contextlib
import os
import re
import shlex
from collections.abc import Mapping
from typing import Any

from ..base import journal
from ..base.hooks import Arguments, hook, patch_later
from . import ownership, sites

#: What the command line of a worker or a fork server has in it, and that of a resource tracker has not.
FORK_SERVER_SIGN = "forkserver import main"
WORKER_SIGNS = ("spawn import spawn_main", FORK_SERVER_SIGN, "popen_loky_posix")
#: One word of Python's flags: those that take no value, then the one that does, and its value.
_FLAGS = re.compile(r"-([^-cmWX]*)([cmWX]?)(.*)", re.DOTALL)


def escapes(args: Any, variables: Mapping[Any, Any]) -> bool:
    words = _words(args)
    if not words or not os.path.basename(words[0]).startswith("python"):
        return False
    given = {os.fsdecode(name): os.fsdecode(value) for name, value in variables.items()}
    has_settings = "_ACCELRUN_RUN" in given and "_ACCELRUN_IMPORTS" in given
    has_probe = ownership.PROBE_FOLDER in given.get("PYTHONPATH", "")
    return not (has_settings and has_probe) or _skips_sitecustomize(words[1:])


def _words(args: Any) -> list[str]:
    if isinstance(args, (list, tuple)):
        return [os.fsdecode(word) for word in args]
    with contextlib.suppress(ValueError):
        return shlex.split(os.fsdecode(args))
    return []


def _skips_sitecustomize(words: list[str]) -> bool:
    rest = iter(words)
    while found := _FLAGS.fullmatch(next(rest, "")):
        switches, option, value = found.groups()
        if set(switches) & set("IES"):
            return True
        if option in ("c", "m") or found[0] == "-":
            break
        if option and not value:
            next(rest, "")
    return False


def attach() -> None:
    patch_later("subprocess", "Popen.__init__", after=_check_command)
    patch_later("multiprocessing.util", "spawnv_passfds", after=_check_worker)
    patch_later("joblib.externals.loky.backend.fork_exec", "fork_exec", after=_check_worker)


@hook
def _check_command(given: Arguments, _result: object, error: object) -> None:
    args, variables = getattr(given.args[0], "args", None), given.kwargs.get("env")
    if error is None and escapes(args, os.environ if variables is None else variables):
        site = sites.of_caller()
        if site.file is not None and site.through == ownership.PLUMBING:
            journal.tell(
                "incomplete", f"{site.place()} starts a Python without the probe, and so without the GPU"
            )


@hook
def _check_worker(given: Arguments, _result: object, error: object) -> None:
    words = _words(next(each for each in given.args if isinstance(each, list)))
    is_a_worker = any(sign in word for word in words for sign in WORKER_SIGNS)
    if error is None and is_a_worker and escapes(words, os.environ):
        place = sites.of_caller().place() or "the script"
        journal.tell("incomplete", f"{place} starts workers without the probe, and so without the GPU")
