"""Reads the JSON files that come with the probe."""

import functools
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any


def reader(name: str, beside: str) -> Callable[[], dict[str, Any]]:
    """It reads the file once, when it is first called. `beside` is the `__file__` of a module next to it."""
    return functools.cache(lambda: json.JSONDecoder().decode(Path(beside).with_name(name).read_text("utf-8")))
