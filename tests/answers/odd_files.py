"""Seeded CSV files as people have them, with an odd row somewhere, and the options to read each with."""

import gzip
import random

import numpy as np

#: For each kind of column: how a value is made, and the odd values that one of its rows may have.
KINDS = {
    "whole": (
        lambda r: str(r.randint(-999, 99999)),
        ["", "NA", " 5", "+7", "1e3", "x", "-0", "9" * 19, "2.5"],
    ),
    "id": (lambda r: str(r.randint(10**15, 10**18)), ["", "007", "-999"]),
    "price": (
        lambda r: f"{r.uniform(-50, 900):.2f}",
        ["", "nan", "inf", ".5", "5.", "1e-3", "-0.0", "-", "-999"],
    ),
    "exact": (
        lambda r: repr(r.lognormvariate(0, 5) * r.choice([1, -1])),
        ["", "0.1234567890123456789012", "1e400"],
    ),
    "text": (
        lambda r: (
            r.choice(["a b", " pad ", "né", "x,y", 'say "hi"', "two\nlines", "#1"]) + str(r.randint(0, 999))
        ),
        ["", "NULL", "12", "None"],
    ),
    "code": (lambda r: r.choice(["A", "B", "C"]), ["", "D", "n/a"]),
    "flag": (lambda r: r.choice(["True", "False"]), ["", "true", "yes"]),
    "zip": (lambda r: f"{r.randint(0, 999):05d}", ["", "N1 9GU"]),
    "empty": (lambda r: "", ["x", "3"]),
    "day": (lambda r: f"2023-{r.randint(1, 12):02d}-{r.randint(1, 28):02d}", ["", "2023-02-30", "soon"]),
    "moment": (
        lambda r: f"2023-05-{r.randint(1, 28):02d} {r.randint(0, 23):02d}:{r.randint(0, 59):02d}:07",
        ["", "2023-01-01 24:00:00", "2023-01-01", "2023-01-01 10:00:00.5"],
    ),
    "american": (
        lambda r: f"{r.randint(1, 12)}/{r.randint(13, 28)}/2021 {r.randint(0, 23)}:{r.randint(10, 59)}",
        ["", "13/13/2021 1:10"],
    ),
}
ODD_LINES = [
    "",
    "   ",
    "1",
    "{row}{sep}",
    "{row}{sep}9",
    'a"b{row}',
    '"open{row}',
    "{row}\0",
    "{row}\r{row}",
    "{header}",
]
TYPES = {
    "whole": ["int32", "int8", float, "Int64", str],
    "price": ["float32", str],
    "code": ["category", object],
}
TYPES |= {"zip": [str, "string"], "flag": ["boolean", bool]}


def write(folder, rows, seed):
    chance = random.Random(seed)
    kinds = chance.choices(list(KINDS), k=chance.choice([1, 2, 4, 7, 12]))
    names = [f"{kind}{at}" for at, kind in enumerate(kinds)]
    sep, newline = chance.choice(",,,;\t|"), chance.choice(["\n", "\n", "\r\n"])
    options, quotes_all = {} if sep == "," else {"sep": sep}, chance.random() < 0.15

    def spelt(value):
        needs_quotes = quotes_all or any(each in value for each in (sep, '"', "\n"))
        return '"' + value.replace('"', '""') + '"' if needs_quotes else value

    def column(kind):
        make, odd = KINDS[kind]
        values = np.resize(np.array([spelt(make(chance)) for _ in range(min(rows, 3001))], object), rows)
        for _ in range(chance.choice([0, 0, 1, 2])):
            values[chance.choice([0, rows - 1, chance.randrange(rows)])] = spelt(chance.choice(odd))
        return values

    lines, header = [*map(sep.join, zip(*map(column, kinds), strict=True))], sep.join(names)
    if chance.random() < 0.2:
        lines.insert(
            chance.randrange(rows), chance.choice(ODD_LINES).format(row=lines[0], sep=sep, header=header)
        )
    dated = [name for name, kind in zip(names, kinds, strict=True) if kind in ("day", "moment", "american")]
    typed = {
        name: chance.choice(TYPES[kind]) for name, kind in zip(names, kinds, strict=True) if kind in TYPES
    }
    choices = {
        "parse_dates": dated,
        "dtype": dict(chance.sample(list(typed.items()), len(typed) // 2)),
        "na_values": chance.choice([["-", "x"], [-999], {names[0]: ["yes", 2.5]}]),
        "keep_default_na": False,
        "low_memory": False,
        "engine": chance.choice(["c", "python"]),
        "encoding": chance.choice(["utf-8", "latin-1", "utf-8-sig", "utf-16", "cp1252"]),
        "index_col": chance.choice([0, names[-1], False]),
        "usecols": list({names[0], names[-1], *dated}),
        "nrows": chance.choice([7, rows - 3]),
        "chunksize": chance.choice([rows // 3 + 1, rows // 2]),
        "skiprows": 2,
        "names": names,
    }
    options |= {
        name: value
        for name, value in choices.items()
        if chance.random() < (0.7 if name == "parse_dates" else 0.18)
    }
    if options.get("engine") == "python":
        options.pop("low_memory", None)
    lines = ["a title", ""] * ("skiprows" in options) + [header] * ("names" not in options) + lines
    content = (newline.join(lines) + chance.choice([newline, "", newline * 2])).encode(
        options.get("encoding", "utf-8")
    )
    path = f"{folder}/odd.csv" + ".gz" * (chance.random() < 0.15)
    with open(path, "wb") as file:
        # A gzip file may have several members.
        file.write(
            gzip.compress(content[:999], 1) + gzip.compress(content[999:], 1)
            if path.endswith("z")
            else content
        )
    return path, options
