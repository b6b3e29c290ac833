"""`%accelrun`, and the line `%%accelrun …` that gives one cell a mode of its own."""

import functools
import importlib
import shlex
from collections.abc import Callable
from typing import Any

from ..policy import CellMode

_LINE = "%%accelrun"
_USAGE = "%accelrun takes `report`, `report --json FILE`, `report --html FILE`, `quiet` or `quiet off`"
_CELL_USAGE = f"{_LINE} takes --verify, --fastest or both, or else `--device cpu`"
_MODES = {
    (): CellMode(),
    ("--verify",): CellMode(verifies=True),
    ("--fastest",): CellMode(is_fastest=True),
    ("--fastest", "--verify"): CellMode(verifies=True, is_fastest=True),
    ("--device", "cpu"): CellMode(is_on_cpu=True),
}


def usage_error(message: str) -> Exception:
    """IPython shows it without a traceback."""
    return importlib.import_module("IPython.core.error").UsageError(message)  # type: ignore[no-any-return]


def mode_of(source: str) -> CellMode | None:
    """None for a cell that does not begin with a valid line of ours."""
    first, *options = source.lstrip().partition("\n")[0].replace("=", " ").split() or [""]
    return _MODES.get(tuple(sorted(options))) if first == _LINE else None


def register(shell: Any, report: Callable[[list[str]], None], set_quiet: Callable[[bool], None]) -> None:
    shell.extension_manager.loaded.add("accelrun")
    shell.input_transformers_cleanup.append(_without_our_line)
    shell.register_magic_function(functools.partial(_command, report, set_quiet), "line", "accelrun")
    shell.register_magic_function(_refuse, "cell", "accelrun")


def _without_our_line(lines: list[str]) -> list[str]:
    """The cell then runs as any other does, with its `await`, its last value and its traceback."""
    if not lines or mode_of(lines[0]) is None:
        return lines
    has_another_magic = "".join(lines[1:2]).startswith("%%")
    return lines[1:] if has_another_magic else [f"# {lines[0]}", *lines[1:]]


def _refuse(_line: str, _cell: str) -> None:
    """Runs one cell with --verify, with --fastest, or with `--device cpu`."""
    raise usage_error(_CELL_USAGE)


def _command(report: Callable[[list[str]], None], set_quiet: Callable[[bool], None], line: str) -> None:
    try:
        words = shlex.split(line, comments=True)
    except ValueError:
        words = []
    if words[:1] == ["report"]:
        report(words[1:])
    elif words in (["quiet"], ["quiet", "off"]):
        set_quiet(words == ["quiet"])
    else:
        raise usage_error(_USAGE)
