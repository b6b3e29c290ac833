"""An adapter for each row of `accelerators.toml`: the class `Adapter` in the module of the row's name."""

import functools
import importlib
from typing import Any

from ..runtime import config
from .base import BaseAdapter


@functools.cache
def chosen() -> list[BaseAdapter]:
    """The adapters of the run's accelerators, in loading order."""
    rows = config.current.accelerators
    return [importlib.import_module(f"{__name__}.{row.name}").Adapter(row) for row in rows]


def loaded_early() -> list[BaseAdapter]:
    """Those that load before the script's first line, or in a worker at the import of their library."""
    return [adapter for adapter in chosen() if not (adapter.starts_late or config.current.forecast)]


def bare(value: Any) -> Any:
    """The data behind any accelerator's proxy, wherever it lies. To ask the proxy itself could move it."""
    for adapter in chosen():
        value = adapter.bare(value)
    return value
