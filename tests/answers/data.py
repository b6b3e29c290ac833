"""The seeded data that cases are written over. Each name gives a new copy, with `rows` rows."""

import datetime as dt
import decimal
import functools
import importlib
import io
import json
import math
import pickle
import re
import sys
import tempfile

import awkward
import numpy as np
import pandas as pd
import pyarrow.parquet
from describe import Near, Score, kinds_in, types_of

WORDS = ["apple pie", " Banana  split ", "cherry-42", "", "d_e.f", "O'Neil mcDonald", "a,b,,c", "x1y22z333"]
WORDS += ["UPPER", "12", "-3.5", "tab\there", "foo@bar.com", "aaa", None]
UNICODE = ["café au lait", "Ünï", "東京 2024", "٣٤", "a\u00a0b\u00a0", "line1\nline2", "end\n", "½", "x²"]
UNICODE += ["😀 ok", "İstanbul", "ΟΔΟΣ", "plain", None]
SKLEARN = ("cluster", "compose", "covariance", "decomposition", "ensemble", "kernel_ridge", "linear_model")
SKLEARN += ("manifold", "metrics", "model_selection", "neighbors", "pipeline", "preprocessing", "svm")
SKLEARN += ("base", "datasets", "impute")
FOLDER = tempfile.TemporaryDirectory()
TMP = FOLDER.name


@functools.cache
def arrays(rows):
    random = np.random.default_rng(0)

    def pick(values):
        return np.array(values, object)[random.integers(0, len(values), rows)]

    times = np.datetime64("2023-11-15", "us") + random.integers(0, 500 * 86400, rows).astype("m8[s]")
    return {
        "t": times,
        "tn": np.where(random.random(rows) < 0.1, np.datetime64("NaT"), times),
        "k": pick(list("dcab")),
        "k2": pick(["up", "down"]),
        "kn": pick(["q", "p", "r", None]),
        "i": random.integers(-50, 50, rows),
        "x": random.normal(size=rows).round(3),
        "g": np.where(random.random(rows) < 0.2, np.nan, random.random(rows).round(2)),
        "b": random.random(rows) < 0.4,
        "s": pick(WORDS),
        "u": pick(UNICODE),
        "p": random.permutation(rows),
        "td": random.integers(-200000, 400000, rows).astype("m8[s]").astype("m8[us]"),
    }


class Names(dict):
    """The globals of a case. The data is made when it is first named."""

    def __init__(self, rows):
        self.rows = rows
        super().__init__(pd=pd, np=np, io=io, re=re, dt=dt, json=json, pyarrow=pyarrow, N=rows, TMP=TMP)
        self.update(nan=np.nan, inf=np.inf, T=pd.Timestamp, O=pd.offsets)
        self.update(Near=Near, Score=Score, kinds_in=kinds_in, types_of=types_of, sys=sys, pickle=pickle)
        helpers = (self.rep, self.text, self.written, self.csv, self.json_lines, self.parquet, self.wrote)
        self.update({helper.__name__: helper for helper in helpers})

    def provide(self, names):
        self.update({name: made for name in names if (made := self.make(name)) is not None})

    def frame(self, *labels):
        return pd.DataFrame({label: self.make(label) for label in labels})

    def make(self, name):
        rows, raw, make = self.rows, arrays(self.rows), self.make
        if name in raw:
            return column(name, rows).copy()
        if name in SKLEARN:
            return importlib.import_module(f"sklearn.{name}")
        recipes = {
            "Decimal": lambda: decimal.Decimal,
            "pl": lambda: importlib.import_module("polars"),
            "sparse": lambda: importlib.import_module("scipy.sparse"),
            "rng": lambda: np.random.default_rng(2),
            "odd": lambda: awkward.frame(rows).lazy(),
            "odd_file": lambda: lambda *labels, **how: awkward.scanned(f"{TMP}/odd", rows, *labels, **how),
            "lf": lambda: polars_frame(rows).lazy(),
            "df": lambda: self.frame("k", "k2", "kn", "i", "x", "g", "b", "t"),
            "nf": lambda: self.frame("i", "x", "g"),
            "wide": lambda: self.frame(*raw, "c", "cu", "I", "gc", "tz"),
            "lk": lambda: pd.DataFrame(
                {"k": list("caez"), "w": [1, 2, 3, 4], "f": [True, False, True, True]}
            ),
            # A regular time series, and an irregular one.
            "ts": lambda: pd.Series(
                np.arange(rows),
                pd.date_range("2024-01-29 20:00", periods=rows, freq="97min" if rows < 5000 else "3min"),
                name="v",
            ),
            "ir": lambda: pd.Series(raw["g"].copy(), pd.DatetimeIndex(np.sort(raw["t"]), name="t"), name="v"),
            "c": lambda: make("kn").astype(pd.CategoricalDtype(["r", "z", "p", "q"], ordered=True)),
            "cu": lambda: make("k").astype("category"),
            "I": lambda: make("i").astype("Int64").mask(make("b")),
            "B": lambda: make("I") > 0,
            "tz": lambda: make("t").dt.tz_localize("UTC").dt.tz_convert("America/New_York"),
            # Indexes: unsorted and sorted with two levels, of repeated text, and of shuffled numbers.
            "mi": lambda: make("df").set_index(["k", "i"])[["x", "g"]],
            "ms": lambda: make("df").groupby(["k", "i"])[["x", "g"]].max(),
            "ki": lambda: make("df").set_index("k")[["i", "x"]],
            "pi": lambda: pd.Series(raw["x"].copy(), raw["p"].copy()),
            # On the GPU, a gap that a reader makes is not the NaN that NumPy has.
            "gc": lambda: pd.read_csv(gappy_file(rows))["g"],
            "hard": lambda: hard_frame(rows).copy(),
            "U": lambda: importlib.import_module("users_functions"),
            "math": lambda: math,
            "odd_csv": lambda: functools.partial(importlib.import_module("odd_files").write, TMP, rows),
            "X": lambda: points(rows)[0].copy(),
            "y": lambda: points(rows)[1].copy(),
            "label": lambda: points(rows)[2].copy(),
        }
        return recipes[name]() if name in recipes else None

    def rep(self, *values, **options):
        return pd.Series(list(values) * (self.rows // len(values)), **options)

    def text(self, header, *lines):
        return header + "\n" + "".join(f"{line}\n" for line in lines) * (self.rows // len(lines))

    def written(self, *lines):
        with open(f"{TMP}/a.csv", "w", newline="") as file:
            file.write(self.text(*lines))
        return file.name

    def csv(self, *lines, **options):
        return pd.read_csv(self.written(*lines), **options)

    def json_lines(self, *lines, **options):
        return pd.read_json(self.written(lines[0], *lines), lines=True, **options)

    def parquet(self, frame, writing=None, **options):
        frame.to_parquet(f"{TMP}/a.parquet", **writing or {})
        return pd.read_parquet(f"{TMP}/a.parquet", **options)

    def wrote(self, write):
        write(f"{TMP}/w.txt")
        with open(f"{TMP}/w.txt", newline="") as file:
            return file.read()


@functools.cache
def column(name, rows):
    return pd.Series(arrays(rows)[name], name=name)


@functools.cache
def hard_frame(rows):
    """Awkward values for a function, among many plain ones. Its index is shuffled."""
    random = np.random.default_rng(3)

    def among(values, odd, share=0.05):
        values = np.array(values, object if isinstance(values, list) else None)
        at = np.flatnonzero(random.random(rows) < share)
        values[at] = np.array(odd, values.dtype)[random.integers(0, len(odd), len(at))]
        return values

    words = [*filter(None, WORDS), "URGENT!", "error E1042", "x@y.org", "a/b/c", "$1,200.50", "(7)", "^"]
    text = [
        " ".join(words[at] for at in random.integers(0, len(words), 1 + n % 4)) + f"{n}" * (n % 5 > 0)
        for n in range(rows)
    ]
    times = np.datetime64("1969-06-01", "us") + random.integers(0, 20_000 * 86400, rows).astype("m8[s]")
    columns = {
        "f": among(random.normal(20, 30, rows).round(3), [np.nan, 0.0, -0.0, 2.5, 0.125, 2.675, 1e15, 1e-7]),
        "pos": random.lognormal(1, 1, rows),
        "wild": among(random.normal(size=rows), [np.inf, -np.inf, np.nan, 1e308, 5e-324]),
        "f4": among(random.normal(size=rows), [np.nan, 0.0]).astype("float32"),
        "n": random.integers(-40, 400, rows),
        "n1": random.integers(-128, 128, rows).astype("int8"),
        "big": among(random.integers(0, 2**40, rows), [2**53 + 1, 2**63 - 1, -(2**63)]),
        "b": random.random(rows) < 0.3,
        "s": among(text, [*filter(None, UNICODE), "", " ", "tab\there"]),
        "sn": among(text, [np.nan]),
        "k": among([f"k{each}" for each in (40 * random.random(rows) ** 3).astype(int)], ["é"], 0.01),
        "kn": among([f"k{each % 7}" for each in range(rows)], [np.nan]),
        "id": (rows / 6 * random.random(rows) ** 2).astype(int),
        "t": times,
        "tn": among(times + random.integers(0, 10**6, rows).astype("m8[us]"), ["NaT"]),
    }
    frame = pd.DataFrame(columns, random.permutation(rows))
    return frame.assign(
        c=frame["kn"].astype("category"), tz=frame["t"].dt.tz_localize("UTC").dt.tz_convert("Asia/Kolkata")
    )


@functools.cache
def polars_frame(rows):
    """The columns of `arrays`. `g` has both NaN and null, and `n` and `bn` are other types with nulls."""
    pl = importlib.import_module("polars")
    raw = {name: each.tolist() if each.dtype == object else each for name, each in arrays(rows).items()}
    return pl.DataFrame(raw).with_columns(
        g=pl.when(pl.col("p") % 9 > 0).then("g"),
        n=pl.when(pl.col("p") % 5 > 0).then("i"),
        bn=pl.when(pl.col("p") % 7 > 0).then("b"),
        d=pl.col("tn").dt.date(),
    )


@functools.cache
def gappy_file(rows):
    with open(f"{TMP}/g{rows}.csv", "w") as file:
        file.write("i,g\n" + "".join(f"1,{each}\n" for each in arrays(rows)["g"].tolist()).replace("nan", ""))
    return file.name


@functools.cache
def points(rows):
    """Three clusters in six dimensions, a number that depends on them, and each point's cluster."""
    random, rows = np.random.default_rng(1), min(rows, 5_000)
    label = random.integers(0, 3, rows)
    features = random.normal(size=(rows, 6)) * [1, 1.3, 0.5, 0.8, 2, 0.3] + random.normal(0, 6, (3, 6))[label]
    return features, features @ random.normal(size=6) + random.normal(size=rows), label
