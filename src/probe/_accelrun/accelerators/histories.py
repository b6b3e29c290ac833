"""Keeps the history of each library's calls in this process, which `--fastest` places the next one by."""

from ..placement import History

_FIRST = History()
_histories: dict[str, History] = {}


def of(library: str) -> History:
    history = _histories.get(library, _FIRST)
    # Most of what scikit-learn's accelerator has to load is pandas's.
    if library == "sklearn" and _histories.get("pandas", _FIRST).has_started:
        return history._replace(shares_a_start=True)
    return history


def keep(library: str, history: History) -> None:
    _histories[library] = history
