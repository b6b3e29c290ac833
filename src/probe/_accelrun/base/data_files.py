"""Reads the JSON files that come with the probe."""

import json
import os
from typing import Any


def read(name: str, beside: str) -> dict[str, Any]:
    """`beside` is the `__file__` of the module whose folder holds the file."""
    with open(os.path.join(os.path.dirname(beside), name), "rb") as file:
        return dict(json.JSONDecoder().decode(file.read().decode()))
