"""A summary by `Grouper(freq=…)`. The GPU sums up each day or shorter step, and pandas puts those in bins."""

from typing import Any

from ....base.traits import as_list, is_on_gpu, kind, on_host
from ....request import Request
from ....route import Refused, Rewritten
from . import sides
from .grouping import GroupBy
from .sides import pd

HOW = "a summary of each step of time, and then of each bin"
#: Each step is one of these, the longest that never straddles two bins.
_STEPS = {"D": 86400, "h": 3600, "min": 60, "s": 1}
_TIME = "the time of a step"


def rewrite(call: Request) -> Rewritten:
    script = GroupBy.of(call)
    (grouper,) = (each for each in as_list(script.by) if not isinstance(each, str))
    frame, keys = script.data, [each for each in as_list(script.by) if each is not grouper]
    if not isinstance(grouper, pd.Grouper):
        given = {name: getattr(grouper, name) for name in ("key", "level", "freq", "closed", "label")}
        grouper = pd.Grouper(**{name: value for name, value in given.items() if value is not None})
        by = [each if isinstance(each, str) else grouper for each in as_list(script.by)]
        script = script._replace(by=by if isinstance(script.by, list) else grouper)
    labels = as_list(script.selection) if script.selection is not None else None
    times = frame[grouper.key] if grouper.key else sides.library_of(frame).Series(frame.index)
    if labels is None or kind(times.dtype) != "time" or grouper.level is not None or times.hasnans:
        raise Refused("it does not sum up chosen columns by plain times")
    if any(frame[label].dtype not in ("int64", "float64") for label in labels):
        raise Refused("its columns have a narrow type")
    if any(kind(frame[key].dtype) not in ("text", "int") or frame[key].hasnans for key in keys):
        raise Refused("its other keys are not plain")
    narrow = sides.unlabelled(frame[[*keys, *labels]])
    narrow[_TIME] = sides.unlabelled(times).dt.floor(_step_of(grouper))
    steps = narrow.groupby([*keys, _TIME])[labels]

    def binned(method: str, again: str) -> Any:
        small = on_host(getattr(steps, method)().reset_index()).rename(columns={_TIME: times.name})
        small = small if grouper.key else small.set_index(times.name)
        return getattr(script._replace(data=small).made(), again)()

    if call.method == "mean":
        return Rewritten(binned("sum", "sum") / binned("count", "sum"), HOW, is_on_gpu(frame))
    return Rewritten(
        binned(call.method, "sum" if call.method == "count" else call.method), HOW, is_on_gpu(frame)
    )


def _step_of(grouper: Any) -> str:
    usual = pd.Grouper(freq=grouper.freq)
    if any(getattr(grouper, name) != getattr(usual, name) for name in ("closed", "origin", "offset")):
        raise Refused("its bins have edges of their own")
    is_of_days = type(grouper.freq).__name__.startswith(("Day", "Week", "Month", "Quarter", "Year"))
    seconds = 86400 if is_of_days else grouper.freq.nanos / 1e9
    return next(name for name, length in _STEPS.items() if seconds % length == 0)
