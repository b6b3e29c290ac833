"""A Polars frame with awkward values of every type. Each type has a hard column and, with `_`, a mild one."""

import datetime as dt
import functools
from decimal import Decimal

import numpy as np

INF = float("inf")
TEXTS = [
    "",
    " ",
    "apple",
    "Apple pie",
    " pad\t",
    "a,b,,c",
    "x1y22",
    "12",
    "-3.5",
    "+7",
    " 8",
    "1e3",
    "NaN",
    "aaa",
]
TEXTS += [
    "café",
    "STRAßE",
    "ΟΔΟΣ",
    "İ",
    "東京 a",
    "a\u00a0",
    "😀",
    "line\nbreak\n",
    "a.b*",
    "true",
    "\x01a",
    "٣",
]
TEXTS += ["2024-02-30", "2024-2-3", "2024-02-29", "99999999999999999999"]
MOMENTS = [
    (1969, 12, 31, 23, 59, 59, 999_999),
    (1970, 1, 1),
    (1900, 3, 1, 12),
    (2000, 2, 29, 0, 0, 0, 500_500),
]
MOMENTS += [
    (2021, 1, 3, 23, 30),
    (2024, 12, 30, 7, 5, 9),
    (2024, 3, 10, 7),
    (2024, 11, 3, 5, 30),
    (2100, 1, 31),
]


def whole(bits, is_signed):
    most = 2 ** (bits - is_signed) - 1
    return [0, 1, 2, 7, 100, most, most - 1, most // 3] + [-1, -7, -(most // 7)] * is_signed


def values():
    """By each column's name: its type, its hard values and its mild ones."""
    import polars as pl

    floats = [
        0.0,
        -0.0,
        0.5,
        1.5,
        2.5,
        -2.5,
        0.1,
        2.675,
        0.285,
        0.865,
        1.005,
        1e-30,
        1e15,
        -3e9,
        INF,
        -INF,
        7.0,
    ]
    fractions, small = [step / 8 - 3.0137 for step in range(90)], list(range(1, 12))
    moments = [dt.datetime(*each) for each in MOMENTS]
    recent = [dt.datetime(2024, 1, 1) + dt.timedelta(minutes=7919 * step, seconds=step) for step in range(90)]
    spans = [
        dt.timedelta(microseconds=each) for each in (0, 1, -1, 1_500_000, -90_500_000, 10**11, -(10**13))
    ]
    hours = [dt.timedelta(hours=each) for each in range(-5, 60)]
    money = [Decimal(each) for each in ("0", "0.05", "-0.05", "2.50", "1.25", "-7.77", "123456789012.34")]
    return {
        **{
            f"i{bits}": (getattr(pl, f"Int{bits}"), whole(bits, True), [-3, 0, *small])
            for bits in (8, 16, 32, 64)
        },
        **{f"u{bits}": (getattr(pl, f"UInt{bits}"), whole(bits, False), small) for bits in (8, 16, 32, 64)},
        "f32": (pl.Float32, floats, fractions),
        "f64": (pl.Float64, floats, fractions),
        "nan": (pl.Float64, [*floats, float("nan")], [*fractions[:9], float("nan")]),
        "bool": (pl.Boolean, [True, False], [True, False, False]),
        "str": (pl.String, TEXTS, ["apple", "pear", "fig", "plum", "apple pie"]),
        "date": (pl.Date, [each.date() for each in moments], [each.date() for each in recent]),
        **{unit: (pl.Datetime(unit), moments, recent) for unit in ("ms", "us", "ns")},
        "utc": (pl.Datetime("us", "UTC"), moments, recent),
        "zoned": (pl.Datetime("us", "America/New_York"), moments, recent),
        "span": (pl.Duration("us"), spans, hours),
        "nspan": (pl.Duration("ns"), spans, hours),
        "dec": (pl.Decimal(15, 2), money, [Decimal(step) / 4 + 1 for step in range(40)]),
        "cat": (pl.Categorical, ["b", "a", ""], ["z", "y"]),
        "list": (pl.List(pl.Int64), [[], [1, None], [2, 7, 1]], [[1], [2, 3]]),
    }


@functools.cache
def frame(rows):
    """`row` is unique. Of the groups of `key`, one has only nulls, one a single row, and one no key."""
    import polars as pl

    random, columns = np.random.default_rng(0), []
    key = np.append(random.integers(0, 20, rows - 1), 20)
    for name, (dtype, hard, mild) in values().items():
        for label, some in ((name, [*hard, None]), (f"{name}_", mild)):
            columns.append(pl.Series(label, some, dtype).gather(random.integers(0, len(some), rows)))
    data = pl.DataFrame(columns).with_columns(key=key, row=random.permutation(rows))
    hard = (pl.when(pl.col("key") != 3).then(name).alias(name) for name in values())
    return data.with_columns(*hard, key=pl.when(pl.col("key") != 5).then("key"))


def scanned(path, rows, *labels, form="parquet", files=1, **options):
    import polars as pl

    paths = [f"{path}{number}.{form}" for number in range(files)]
    for each in paths:
        writing = {"row_group_size": 100} if form == "parquet" else {}
        getattr(frame(rows).select("row", *labels), f"write_{form}")(each, **writing)
    return getattr(pl, f"scan_{form}")(paths, **options)
