"""`to_datetime` of text. pandas itself reads each distinct day and each distinct time of day, once."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from ....base import interruptions
from ....base.traits import is_on_gpu, on_host
from ....request import Request
from ....route import Refused, Rewritten
from . import sides
from .sides import pd

BY_THE_GPU, BY_DISTINCT = (
    "a parse that is checked by writing it back",
    "one parse for each distinct day and time",
)
_DAY_AND_CLOCK = r"^([^:]*[ T])([0-9][0-9]?:[0-9][0-9][^a-zA-Z]*[ AaPpMmZUTC]*)\Z"
_ISO = {19: "%Y-%m-%d{}%H:%M:%S", 16: "%Y-%m-%d{}%H:%M", 10: "%Y-%m-%d"}
_KNOWN_TIME = pd.Timestamp(2001, 2, 3, 4, 5, 6)
#: Words that stand for the moment at which they are read.
_CLOCK_WORDS = ("now", "today")


def rewrite(call: Request) -> Rewritten:
    column = call.first
    options = {name: value for name, value in call.kwargs.items() if name != "arg"}
    if not sides.is_text(column):
        raise Refused("its column holds more than text")
    result, how = parsed(column, lambda values: pd.to_datetime(values, **options), options.get("format"))
    return Rewritten(sides.labelled_like(result, column, column.name), how, is_on_gpu(column))


def parsed(column: Any, parse: Callable[[Any], Any], form: str | None) -> tuple[Any, str]:
    """`parse` is pandas's own, for a column of text on the host. It infers a format from the first value."""
    text = sides.unlabelled(column)
    first = on_host((text.dropna() if text.hasnans else text).head(1))
    if not len(first):
        raise Refused("its column has no values")
    example, first_time = first.iloc[0], parse(first)
    if is_on_gpu(text) and (result := _of_the_gpu(text, example, parse)) is not None:
        return result, BY_THE_GPU
    has_a_clock = form is None or form in ("mixed", "ISO8601") or re.search("%[HI]:%M[^dmyYbBj]*$", form)
    has_two_parts = has_a_clock and re.match(_DAY_AND_CLOCK, example) and first_time.notna().all()
    if has_two_parts and text.nunique() > len(text) // 20:
        return _by_parts(text, example, parse), BY_DISTINCT
    codes, values = sides.distinct(text)
    if values.isin(_CLOCK_WORDS).any():
        raise Refused("its column reads the clock")
    return sides.spread(parse(values), codes, text), BY_DISTINCT


def _of_the_gpu(text: Any, example: str, parse: Callable[[Any], Any]) -> Any:
    """The GPU's parser takes nearly anything. What it writes back letter for letter, it has read rightly."""
    if not re.fullmatch(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d)?)?", example):
        return None
    pattern = _ISO[len(example)].format(example[10:11])
    with interruptions.errors_ignored():
        # The script's options may have pandas read the fields in another order.
        known = parse(pd.Series([example, _KNOWN_TIME.strftime(pattern)]))
        if not isinstance(known.dtype, np.dtype) or known[1] != pd.Timestamp(_KNOWN_TIME.strftime(pattern)):
            return None
        times = sides.library_of(text).to_datetime(text, format=pattern).astype(known.dtype)
        is_same = (times.dt.strftime(pattern).fillna("") == text.fillna("")).all()
        return (
            times
            if is_same and not (text == "").any() and "1700" <= text.min() <= text.max() < "2260"
            else None
        )
    return None


def _by_parts(text: Any, example: str, parse: Callable[[Any], Any]) -> Any:
    """A time is that of its day at the first row's clock, moved by as much as its own clock is later."""
    parts = text.str.extract(_DAY_AND_CLOCK)
    is_odd = on_host(parts[1].isna() & text.notna()).to_numpy()
    (day_codes, days), (clock_codes, clocks) = sides.distinct(parts[0]), sides.distinct(parts[1])
    odd = on_host(text[is_odd])
    day, clock = re.findall(_DAY_AND_CLOCK, example)[0]
    if odd.isin(_CLOCK_WORDS).any():
        raise Refused("its column reads the clock")
    asked = [pd.Series([example], dtype=days.dtype), days + clock, day + clocks, odd]
    times = parse(pd.concat(asked, ignore_index=True))
    if times.dtype.kind != "M":
        raise Refused("its times are in several zones")
    of_days, of_clocks, of_odd = (times.iloc[part] for part in _slices(map(len, asked))[1:])
    later = (of_clocks - times.iloc[0]).array.take(sides.codes_on_host(clock_codes, len(clocks)))
    result = of_days.array.take(sides.codes_on_host(day_codes, len(days))) + later
    result[is_odd] = of_odd.array
    return sides.beside(pd.Series(result), text)


def _slices(lengths: Any) -> list[slice]:
    ends = np.cumsum([0, *lengths]).tolist()
    return [*map(slice, ends, ends[1:])]
