"""The functions, methods and values that have no side effect and no hidden input."""

import builtins
import collections
import datetime
import functools
import re
import sys
import types
from typing import Any

import numpy as np

from ..... import accelerator
from .....base.traits import is_data, is_frame, is_on_gpu
from ..sides import SCALARS, pd

#: Roughly how many seconds one call takes: of a function in C, of one that parses, and of one of pandas's.
LIGHT, HEAVY, OF_PANDAS = 6e-8, 1.5e-6, 3e-5
#: By module. `*` stands for all of its public functions.
_FUNCTIONS = {
    "builtins": """
        abs all any bin bool bytes chr dict divmod enumerate filter float format frozenset hex int isinstance
        len list map max min next ord pow range repr reversed round set slice sorted str sum tuple type zip
    """,
    "math": "*",
    "unicodedata": "*",
    "bisect": "bisect bisect_left bisect_right",
    "datetime": "date datetime time timedelta timezone",
    "re": "compile escape findall finditer fullmatch match search split sub subn",
    "ast": "literal_eval",
    "collections": "Counter",
    "hashlib": "md5 sha1 sha256",
    "html": "escape unescape",
    "json": "dumps loads",
    "posixpath": "basename dirname splitext",
    "statistics": "mean median pstdev stdev",
    "urllib.parse": "parse_qs quote unquote urlparse urlsplit",
    "numpy": """
        all any argmax argmin around array average clip count_nonzero cumsum diff dot float32 float64 int32
        int64 isin max mean median min nanmax nanmean nanmedian nanmin nanstd nansum percentile prod ptp
        quantile round size sort std sum unique var where
    """,
    "pandas": """
        isna isnull notna notnull DataFrame DateOffset Series Timedelta Timestamp to_datetime to_numeric
    """,
}
_LIGHT_MODULES = ("builtins", "math", "unicodedata", "bisect", "datetime")
_VALUE_TYPES = (str, bytes, int, float, tuple, frozenset, re.Pattern, re.Match, pd.Timestamp, pd.Timedelta)
_OF_VALUES = {name for kind in _VALUE_TYPES for name in dir(kind) if name[0] != "_"}
_OF_VALUES -= {"now", "today", "utcnow"}
_OF_VALUES |= set("get hexdigest items keys most_common values".split())
_OF_FRAMES = set(
    """
    abs all any argmax argmin astype at between bfill clip columns contains copy corr cov cummax cummin
    cumprod cumsum diff div drop drop_duplicates dropna dt dtype duplicated empty eq ewm expanding ffill
    fillna ge gt head iat idxmax idxmin iloc interpolate isin isna isnull item iterrows itertuples kurt le len
    loc lt map mask mean median mode mul name ne nlargest notna notnull nsmallest nunique pct_change prod
    quantile rank reset_index rolling sem shape shift size skew sort_index sort_values std str sum tail
    to_frame to_list to_numpy tolist unique value_counts var where
    """.split()
)
#: Methods that change a list, a dict or a set. A function may use them on one that it has made.
CHANGING = set("add append clear discard extend insert pop remove reverse setdefault sort update".split())
_KNOWN_TYPES: tuple[type, ...] = (
    *_VALUE_TYPES,
    list,
    set,
    collections.OrderedDict,
    collections.Counter,
    np.ndarray,
    np.ufunc,
)
_KNOWN_TYPES += (pd.DataFrame, pd.Series, pd.Index, types.GeneratorType, types.FunctionType)
_CONTAINERS = (list, set, dict, collections.Counter, collections.OrderedDict)


def seconds_of_function(value: Any) -> float | None:
    """None unless it is one of the harmless functions of a library."""
    if isinstance(value, np.ufunc):
        return HEAVY
    name = getattr(value, "__name__", None)
    if not isinstance(name, str) or name.startswith("_"):
        return None
    if isinstance(value, type) and issubclass(value, Exception):
        return LIGHT if vars(builtins).get(name) is value else None
    if isinstance(value, types.MethodDescriptorType):
        return LIGHT if value.__objclass__ in _VALUE_TYPES and name in _OF_VALUES else None
    for module, names in _FUNCTIONS.items():
        holder = pd if module == "pandas" else sys.modules.get(module)
        listed = [name] if names == "*" else names.split()
        if holder and any(vars(holder).get(each) is value for each in listed):
            is_slow = module == "pandas" and not name.startswith(("is", "not"))
            return LIGHT if module in _LIGHT_MODULES else OF_PANDAS if is_slow else HEAVY
    return None


@functools.cache
def seconds_of_attribute(name: str, is_called: bool) -> float | None:
    """None unless it is harmless. A name that no known type has is a column's, or a named tuple's field."""
    if name in _OF_VALUES:
        is_heavy = name in ("strftime", "strptime") or (hasattr(re.Pattern, name) and not hasattr(str, name))
        return HEAVY if is_heavy else LIGHT
    if name in _OF_FRAMES:
        return OF_PANDAS if is_called else LIGHT
    is_unknown = name[0] != "_" and not any(hasattr(kind, name) for kind in _KNOWN_TYPES)
    return LIGHT if is_unknown and not is_called else None


def is_fixed(value: Any) -> bool:
    """Whether it can't be changed, so that many rows may share it."""
    if type(value) in (tuple, frozenset):
        return set(map(type, value)) <= set(SCALARS) or all(map(is_fixed, value))
    return type(accelerator.bare(value)) in (*SCALARS, re.Pattern, re.RegexFlag, range, datetime.timezone)


def is_plain_data(value: Any, depth: int = 0) -> bool:
    """Whether reading it runs no code of the user's, and changes nothing, as reading a defaultdict can."""
    value = accelerator.bare(value)
    if type(value) in (*_CONTAINERS, tuple):
        items = [*value, *value.values()] if isinstance(value, dict) else value
        kinds = set(map(type, items))
        return kinds <= set(SCALARS) or (depth < 5 and all(is_plain_data(each, depth + 1) for each in items))
    if type(value) is np.ndarray:
        return value.dtype != object or is_plain_data(value.ravel().tolist())
    if is_data(value) and type(value).__module__.partition(".")[0] in ("pandas", "cudf"):
        parts = (column for _, column in value.items()) if is_frame(value) else [value]
        return is_on_gpu(value) or all(
            each.dtype != object or is_plain_data(each.to_numpy()) for each in parts
        )
    return is_fixed(value)
