"""Leaves out a warning that every forest would print on the GPU, and that plain Python does not.

nvForest has a copy of Treelite built in, which is older than the one on PyPI. cuML hands it each forest
through the newer one, and it warns of the newer format.
"""

from types import SimpleNamespace
from typing import Any

from ... import imports
from ...base.hooks import Instead, around, hook, protected


def attach() -> None:
    imports.after("treelite.core", protected(_filter))


@hook
def _filter(core: Any) -> None:
    # A filter in `warnings` would be visible to the script, and pytest would reset it.
    core.warnings = SimpleNamespace(warn=around(core.warnings.warn, _skip_the_false_alarm))


@hook
def _skip_the_false_alarm(message: object, *_: object, **__: object) -> Instead | None:
    is_false_alarm = "nvforest" in str(message) and "from a newer Treelite version" in str(message)
    return Instead(lambda *_, **__: None) if is_false_alarm else None
