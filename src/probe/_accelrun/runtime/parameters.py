"""Gives a notebook its parameters as papermill does: in a new cell, after the one tagged `parameters`."""

import contextlib
import importlib
import json
import keyword
import math
import re
import sys
from typing import Any

INJECTED = "injected-parameters"


def read(given: list[dict[str, Any]]) -> dict[str, object]:
    """`given` is a list of `discover::script::parameters::Parameter`. A later one wins."""
    values: dict[str, object] = {}
    for each in given:
        if each["kind"] == "yaml":
            values |= _from_document(each["text"], each["origin"])
        else:
            values[each["name"]] = each["text"] if each["kind"] == "raw" else _typed(each["text"])
    for name in values:
        if not isinstance(name, str) or not name.isidentifier() or keyword.iskeyword(name):
            raise ValueError(f"{name!r} cannot be the name of a parameter")
    return values


def _typed(text: str) -> object:
    for kind in (int, float):
        with contextlib.suppress(ValueError):
            return kind(text)
    return {"True": True, "False": False, "None": None}.get(text, text)


def _from_document(text: str, origin: str) -> dict[str, object]:
    yaml = importlib.import_module("yaml")
    loader: Any = type("Loader", (yaml.SafeLoader,), {})
    # As under papermill, a date stays text.
    loader.add_constructor("tag:yaml.org,2002:timestamp", loader.construct_yaml_str)
    # Read as YAML, JSON's `1e-05` would be text.
    form = "JSON" if origin.lower().endswith(".json") else "YAML"
    try:
        values = json.loads(text) if form == "JSON" else yaml.load(text, loader) or {}
    except (json.JSONDecodeError, yaml.YAMLError) as error:
        raise ValueError(f"{origin} is not {form}: {' '.join(str(error).split())}") from None
    if not isinstance(values, dict):
        raise ValueError(f"{origin} holds no names with values")
    return values


def _code(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_code(key)}: {_code(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_code, value)) + "]"
    return f"float('{value}')" if isinstance(value, float) and not math.isfinite(value) else repr(value)


def inject(notebook: Any, values: dict[str, object], cell: Any) -> Any:
    """Put the values into `cell`, and that into the notebook. Returns it, unless it replaced an older one."""

    def tagged(tag: str) -> int | None:
        return next((at for at, each in enumerate(cells) if tag in each.metadata.get("tags", ())), None)

    cells = notebook.cells
    cell["source"] = "# Parameters\n" + "".join(
        f"{name} = {_code(value)}\n" for name, value in values.items()
    )
    cell.metadata["tags"] = [INJECTED]
    # Cells have had ids since format 4.5.
    if notebook.nbformat_minor < 5:
        cell.pop("id", None)
    defaults, earlier = tagged("parameters"), tagged(INJECTED)
    if defaults is None:
        _warn("no cell is tagged `parameters`, so the parameters are set before the first cell")
    else:
        for name in values:
            if not re.search(rf"\b{name}\b", cells[defaults].source):
                _warn(f"the cell that is tagged `parameters` does not mention `{name}`")
    if earlier is not None:
        cells[earlier] = cell
        return None
    cells.insert(0 if defaults is None else defaults + 1, cell)
    return cell


def _warn(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr)
