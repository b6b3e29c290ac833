"""Keeps the history of each library's calls in this process, which `--fastest` places the next one by."""

from ..placement import History, costs

_FIRST = History()
_histories: dict[str, History] = {}


def of(library: str) -> History:
    history = _histories.get(library, _FIRST)
    if any(_histories.get(other, _FIRST).has_started for other in costs.started_with(library)):
        return history._replace(shares_a_start=True)
    return history


def keep(library: str, history: History) -> None:
    _histories[library] = history
