"""Functions of several lines, as scripts have them. Cases know this module as `U`."""

import math
import re
from urllib.parse import urlparse

import numpy as np
import pandas as pd

RATES = {"k0": 1.5, "k1": 2, "k2": None}
CODE = re.compile(r"error (?P<code>E\d{4})")
KEYWORDS = ["apple", "URGENT", "@"]


def band(value, low=5):
    """A docstring."""
    if value < low:
        return 0
    elif value < 100:
        value -= low
        return value * 0.65
    return 61.75 + (value - 100) * 0.9


def label(value):
    if pd.isna(value):
        return None
    for limit, name in ((0, "negative"), (20, "low"), (60, "high")):
        if value < limit:
            return name
    return "extreme"


def _both(a, b):
    return a + b, a - b


def distance(row):
    a, b = math.radians(row["pos"]), math.radians(row.n)
    total, gap = _both(a, b)
    h = math.sin(gap / 2) ** 2 + math.cos(total) ** 2 * 0.25
    return 12742 * math.asin(math.sqrt(h / 2))


def surcharge(row):
    if row["pos"] > 20:
        return 15 + 0.4 * row["pos"]
    elif row["k"] == "k1" and row["n"] > 100:
        return 9.5
    elif row["b"]:
        return 2
    return RATES.get(row["k"], 0)


def code_of(message):
    found = CODE.search(message)
    return found.group("code") if found else "none"


def topic(text):
    if not isinstance(text, str):
        return np.nan
    for word in KEYWORDS:
        if word in text:
            break
    else:
        return "other"
    return word.lower()


def number_in(text):
    try:
        return float(text.split()[-1])
    except (ValueError, IndexError):
        return -1.0


def initials(text):
    letters = []
    for word in text.split():
        letters.append(word[0].upper())
    return "".join(letters)


def digits_sum(number):
    total, number = 0, abs(number)
    while number:
        total += number % 10
        number //= 10
    return total


def factorial(number):
    return 1 if number < 2 else number * factorial(number - 1)


def section(text):
    return urlparse("https://a.example/" + text).path.split("/")[1]


def summary(group):
    spread = group["pos"].max() - group["pos"].min()
    return pd.Series({"rows": len(group), "spread": spread, "mean": np.average(group.n, weights=group.pos)})


def scaled(values):
    if len(values) < 3:
        return values * 0
    return (values - values.mean()) / values.std()


def totals(frame, by_tuples):
    found = {}
    if by_tuples:
        for row in frame.itertuples():
            found[row.k] = found.get(row.k, 0) + row.n * row.t.month + row.Index
    else:
        for label, row in frame.iterrows():
            found[row["k"]] = found.get(row["k"], 0) + row.n1 * row["tn"].month + label
    return [(key, value, type(value).__name__) for key, value in found.items()]
