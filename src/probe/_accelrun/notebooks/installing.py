"""Has accelrun get RAPIDS ready for a kernel that is running, and lays that over the kernel's packages."""

import contextlib
import importlib
import importlib.metadata
import json
import os
import re
import site
import subprocess
import sys
import tempfile
import time
from typing import Any

from .kernel import Kernel
from .magics import usage_error

SECONDS_BETWEEN_UPDATES = 1.0
_ESCAPES = re.compile(r"\x1b\[[0-9;?]*[a-zA-Z]")


def prepare(command: list[str]) -> Kernel:
    """`command` is `accelrun kernel prepare`, which prints a `run::kernel::Additions`."""
    ready = _answer_of(command)
    if ready["site"] and ready["site"] not in sys.path:
        _check_none_is_imported(ready["shadowed"], ready["site"])
        _lay_on_top(ready["site"])
    for name, value in ready["variables"].items():
        os.environ.pop(name, None) if value is None else os.environ.update({name: value})
    return Kernel.from_variable()


def _answer_of(command: list[str]) -> Any:
    """accelrun shows its progress only on a terminal."""
    ours, theirs = os.openpty()
    with open(ours, "rb", buffering=0) as terminal, tempfile.TemporaryFile() as answer:
        with open(theirs, "wb") as messages:
            variables = {**os.environ, "TERM": "xterm", "NO_COLOR": "1"}
            process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=answer, stderr=messages, env=variables
            )
        try:
            _show(terminal)
        except BaseException:
            process.terminate()
            raise
        finally:
            process.wait()
        if process.returncode:
            raise usage_error("RAPIDS could not be made ready, for the reason above")
        answer.seek(0)
        return json.load(answer)


def _show(terminal: Any) -> None:
    """Whole lines are printed. The spinner's line is one output, which is kept up to date."""
    display, spinner, shown_at, held = importlib.import_module("IPython.display").display, None, 0.0, b""
    # Reading raises once the other end is closed.
    with contextlib.suppress(OSError):
        while piece := terminal.read(4096):
            *lines, held = (held + piece).split(b"\r\n")
            held = held.rpartition(b"\r")[2]
            for line in lines:
                print(_text_of(line))
            if _text_of(held) and time.monotonic() > shown_at + SECONDS_BETWEEN_UPDATES:
                shown_at, output = time.monotonic(), {"text/plain": _text_of(held)}
                spinner = spinner or display(output, raw=True, display_id=True)
                spinner.update(output, raw=True)
    if spinner:
        spinner.update({"text/plain": ""}, raw=True)


def _text_of(line: bytes) -> str:
    return _ESCAPES.sub("", line.rpartition(b"\r")[2].decode(errors="replace")).rstrip()


def _check_none_is_imported(shadowed: list[dict[str, str]], folder: str) -> None:
    """Python can't exchange a package that it has loaded."""
    for change in shadowed:
        packages = importlib.metadata.distributions(name=change["package"], path=[folder])
        modules = {file.parts[0].removesuffix(".py") for package in packages for file in package.files or ()}
        if (modules - {"cuda", "nvidia"}) & sys.modules.keys():
            raise usage_error(
                "RAPIDS needs {package} {used}, and your {yours} is imported already. ".format(**change)
                + "Restart the kernel, and run `%load_ext accelrun` first. If you have done that, run "
                "`!accelrun install --in-place` and restart once more"
            )


def _lay_on_top(folder: str) -> None:
    """As `env::layer` does for a Python that starts there."""
    installed = (at for at, entry in enumerate(sys.path) if entry.endswith("-packages"))
    sys.path.insert(next(installed, len(sys.path)), folder)
    own = site.getsitepackages
    site.getsitepackages = lambda prefixes=None: [folder] * (prefixes is None) + own(prefixes)
    for name in sorted(os.listdir(folder)):
        if name.endswith(".pth") and name != "0_accelrun_layer.pth":
            site.addpackage(folder, name, None)
    importlib.invalidate_caches()
