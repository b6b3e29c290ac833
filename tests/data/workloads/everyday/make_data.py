"""Write the synthetic input files into JOBS_DATA, scaled by JOBS_SCALE."""

import gzip
import io
import math
import os
import zlib
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as pacsv
import pyarrow.parquet as pq

SCALE = float(os.environ.get("JOBS_SCALE", "1"))
CELLS_PER_PART = 1_500_000
TABLES = {}


def table(name, rows, width=10, scaled=True, **options):
    """Register f(rng, row numbers, total rows) -> columns as the maker of one file."""

    def register(make):
        total = max(math.ceil(rows * SCALE), 500) if scaled else rows
        TABLES[name] = (make, total, CELLS_PER_PART // width, options)
        return make

    return register


def text(values):
    return (values if isinstance(values, pa.Array) else pa.array(values)).cast(pa.string())


def glue(*parts, sep=""):
    return pc.binary_join_element_wise(*[p if isinstance(p, str) else text(p) for p in parts], sep)


def pad(values, width):
    return pc.utf8_lpad(text(values), width, "0")


def pick(names, index):
    return pa.array(names.split("|") if isinstance(names, str) else names).take(index)


def skewed(rng, k, n, power=2.0):
    return (k * rng.random(n) ** power).astype(np.int64)


def holes(rng, values, share, marker=None):
    values = values if isinstance(values, pa.Array) else pa.array(values)
    gone = rng.random(len(values)) < share
    if marker is not None:
        return pc.if_else(gone, marker, text(values))
    return pc.if_else(gone, pa.scalar(None, values.type), values)


def moments(rng, start, days, n):
    return np.datetime64(start, "s") + rng.integers(0, days * 86400, n)


def dates(start, offsets, form=None):
    if form is None:
        return np.datetime64(start) + offsets
    days = np.datetime64(start) + np.arange(offsets.max() + 1)
    return pick([d.strftime(form) for d in days.tolist()], offsets)


def effect(k, seed):
    return np.random.default_rng(seed).normal(size=k)


def coin(rng, logit):
    return (rng.random(len(logit)) < 1 / (1 + np.exp(-logit))).astype(np.int64)


def prose(rng, topic, shortest, longest):
    """Made-up words with a long-tailed frequency; some of them depend on the row's topic."""
    sounds = [c + v for c in "bdklmnrst" for v in "aeio"]
    words = [a + b for a in sounds for b in sounds]
    words += [a + b for a in words[:500] for b in sounds]
    lengths = rng.integers(shortest, longest, len(topic))
    index = (len(words) ** rng.random(lengths.sum())).astype(np.int64) - 1
    telling = np.flatnonzero(rng.random(len(index)) < 0.09)
    index[telling] = 60 + 40 * np.repeat(topic, lengths)[telling] + rng.integers(0, 55, len(telling))
    offsets = np.concatenate([[0], lengths.cumsum()]).astype(np.int32)
    return pc.binary_join(pa.ListArray.from_arrays(offsets, pick(words, index)), " ")


@table("parcels.csv", 420_000)
def parcels(rng, i, total):
    n = len(i)
    sent = moments(rng, "2023-01-01", 540, n)
    lat, lon = rng.uniform(33, 45, n), rng.uniform(-110, -75, n)
    return {
        "tracking": glue("PK", pad(i, 9)),
        "zip": pad(skewed(rng, 3000, n) * 31 + 501, 5),
        "sent_at": sent,
        "delivered_at": holes(rng, sent + (rng.gamma(3, 60000, n)).astype(int), 0.02),
        "service": pick("ground|express|overnight|economy", skewed(rng, 4, n)),
        "kg": rng.lognormal(0.5, 1, n).round(2),
        "from_lat": lat.round(5),
        "from_lon": lon.round(5),
        "to_lat": (lat + rng.normal(0, 2, n)).round(5),
        "to_lon": (lon + rng.normal(0, 3, n)).round(5),
    }


@table("meters.csv.gz", 6_500_000, sep=";", header=False)
def meters(rng, i, total):
    n, count = len(i), max(total // 720, 1)
    meter, hour = i % count, i // count
    kwh = rng.gamma(4, 0.1, n) * (1.5 + np.sin(hour * np.pi / 12)) * (1 + meter % 5 / 4)
    return {
        "meter": glue("M", pad(meter, 6)),
        "at": np.datetime64("2024-03-01", "s") + hour * 3600,
        "kwh": holes(rng, kwh.round(3), 0.01, "ERR"),
        "volts": holes(rng, rng.normal(230, 4, n).round(1), 0.02, "-"),
        "tariff": pick("flat|night|solar", meter % 3),
    }


@table("claims.txt", 2_300_000, sep="|", encoding="latin-1")
def claims(rng, i, total):
    n = len(i)
    return {
        "claim_no": i,
        "member": rng.integers(0, total // 120, n),
        "pharmacy": pad(skewed(rng, 1500, n), 6),
        "town": pick("Orléans|Besançon|Nîmes|Lille|Béziers|Angoulême|Brest|Créteil", skewed(rng, 8, n)),
        "drug": glue(pick("A|C|J|N|R|M", skewed(rng, 6, n)), pad(skewed(rng, 60, n), 3)),
        "filled": dates("2023-01-01", rng.integers(0, 730, n)),
        "age": rng.integers(0, 96, n),
        "cost": rng.lognormal(3, 1, n).round(2),
        "till": rng.integers(1, 9, n),
    }


@table("tickets.csv", 480_000, quoted=True)
def tickets(rng, i, total):
    n = len(i)
    clock = glue(pad(rng.integers(0, 24, n), 2), pad(rng.integers(0, 60, n), 2), sep=":")
    tail = pick(
        [", thanks", ', it says "try again"', ", URGENT!", ", error E1042", ", error E2210 again", "."],
        rng.integers(0, 6, n),
    )
    return {
        "ticket": i,
        "opened": glue(dates("2022-01-01", rng.integers(0, 900, n), "%d %b %Y"), clock, sep=" "),
        "contact": glue("User", rng.integers(0, 90000, n), "@Firm", skewed(rng, 800, n), ".example"),
        "page": glue(
            "https://shop.example/",
            pick("billing|cart|account|search|returns", skewed(rng, 5, n)),
            "/",
            rng.integers(0, 9999, n),
            "?ref=mail",
        ),
        "message": glue(prose(rng, i % 4, 4, 16), tail),
        "minutes": rng.lognormal(4, 1.2, n).round(1),
    }


@table("crossings.csv", 3_000_000)
def crossings(rng, i, total):
    n = len(i)
    return {
        "tag": rng.integers(0, total // 40, n),
        "gantry": skewed(rng, 240, n),
        "seen": moments(rng, "2024-01-01", 90, n),
        "axles": 2 + skewed(rng, 4, n, 4),
        "speed": rng.normal(96, 15, n).round(1),
        "lane": rng.integers(1, 5, n),
        "status": pick("OK|MANUAL|VOID", skewed(rng, 3, n, 9)),
    }


@table("gantries.csv", 240, scaled=False)
def gantries(rng, i, total):
    return {
        "gantry": i,
        "road": glue("R", pad(i // 12, 2)),
        "base_toll": rng.uniform(0.8, 6, total).round(2),
        "limit": rng.choice([80, 100, 120], total),
    }


@table("wafers.csv", 180_000, width=200)
def wafers(rng, i, total):
    n = len(i)
    drift = rng.normal(size=n)
    columns = {"wafer": i, "chamber": glue("CH", rng.integers(0, 24, n)), "scrapped": coin(rng, drift - 2.5)}
    for k, weight in enumerate(effect(200, 1)):
        values = np.full(n, 1.0) if k % 37 == 0 else (50 + k + weight * drift + rng.standard_t(5, n)).round(2)
        columns[f"probe_{k:03d}"] = holes(rng, values, 0.7 if k % 29 == 0 else 0.02)
    return columns


@table("loans.csv", 2_200_000)
def loans(rng, i, total):
    n = len(i)
    return {
        "card": pad(skewed(rng, total // 80, n, 1.3), 8),
        "shelf": pad(skewed(rng, 600, n), 3),
        "branch": glue("branch_", skewed(rng, 30, n)),
        "format": pick("book|audio|dvd|ebook|magazine", skewed(rng, 5, n)),
        "borrowed": dates("2021-01-01", rng.integers(0, 1095, n), "%B %d %Y"),
        "days_out": rng.geometric(0.06, n),
    }


@table("subscribers.csv", 550_000, width=25)
def subscribers(rng, i, total):
    n = len(i)
    x, city, device, plan = (
        rng.normal(size=(18, n)),
        skewed(rng, 200, n),
        skewed(rng, 40, n),
        skewed(rng, 4, n),
    )
    months = rng.integers(1, 90, n)
    logit = (
        x[0] * x[1]
        + np.sin(2 * x[2])
        + x[3:12].sum(0) * 0.25
        + 0.5 * effect(200, 2)[city]
        + 0.3 * plan
        - months / 40
    )
    return {
        "subscriber": i,
        "city": glue("city_", city),
        "device": glue("dev_", device),
        "plan": pick("basic|duo|family|student", plan),
        "months": months,
        **{f"usage_{k}": holes(rng, np.exp(v / 2).round(3), 0.03) for k, v in enumerate(x)},
        "left": coin(rng, logit),
    }


@table("bookings.csv", 375_000)
def bookings(rng, i, total):
    n = len(i)
    hotel, country, agent, lead = (
        skewed(rng, 120, n),
        skewed(rng, 80, n),
        skewed(rng, 150, n),
        rng.geometric(0.015, n),
    )
    deposit = skewed(rng, 3, n)
    return {
        "hotel": glue("h", hotel),
        "country": glue("c", country),
        "agent": holes(rng, glue("a", agent), 0.1),
        "deposit": pick("no|part|full", deposit),
        "arrival": dates("2023-01-01", rng.integers(0, 730, n)),
        "lead_days": lead,
        "nights": rng.geometric(0.35, n),
        "rate": rng.lognormal(4.7, 0.4, n).round(2),
        "cancelled": coin(
            rng, lead / 70 - 1.2 - deposit + 0.6 * effect(120, 5)[hotel] + 0.5 * effect(150, 6)[agent]
        ),
    }


@table("applications.csv", 300_000)
def applications(rng, i, total):
    n = len(i)
    x, job, purpose = rng.normal(size=(5, n)), skewed(rng, 25, n), skewed(rng, 10, n)
    return {
        "income": holes(rng, np.exp(10.6 + x[0] / 2).round(), 0.08, "?"),
        "amount": np.exp(9 + x[1] / 2).round(),
        "score": holes(rng, (660 + 55 * x[2]).round(), 0.04, "?"),
        "utilisation": (1 / (1 + np.exp(-x[3]))).round(3),
        "years_employed": np.abs(6 * x[4]).round(),
        "job": holes(rng, glue("job_", job), 0.05, "?"),
        "purpose": glue("use_", purpose),
        "housing": pick("rent|mortgage|own", skewed(rng, 3, n)),
        "defaulted": coin(
            rng, -2 - x[2] + 0.5 * (x[1] - x[0]) + 0.6 * x[3] * x[1] + 0.4 * effect(25, 7)[job]
        ),
    }


@table("reviews.tsv", 300_000, width=30, sep="\t")
def reviews(rng, i, total):
    stars = 4 - skewed(rng, 5, len(i), 1.6)
    return {
        "review": i,
        "stars": stars + 1,
        "title": holes(rng, prose(rng, stars, 2, 5), 0.1),
        "body": prose(rng, stars, 5, 15),
    }


@table("transfers.csv", 320_000)
def transfers(rng, i, total):
    n, accounts = len(i), total // 6
    return {
        "payer": glue("AC", pad(skewed(rng, accounts, n, 1.5), 7)),
        "payee": glue("AC", pad(skewed(rng, accounts, n, 3), 7)),
        "amount": rng.lognormal(4, 1.3, n).round(2),
        "booked": dates("2024-01-01", rng.integers(0, 180, n)),
    }


@table("trucks.parquet", 300_000, width=16)
def trucks(rng, i, total):
    n = len(i)
    x = effect(6 * 16, 8).reshape(6, 16)[skewed(rng, 6, n, 1.3)] * 1.4 + rng.normal(size=(n, 16))
    fuel = 30 + 2 * np.tanh(x[:, 0] * x[:, 1]) + np.abs(x[:, 2]) + x[:, 3:8].sum(1) / 2 + rng.normal(0, 1, n)
    return {"trip": i, **{f"signal_{k}": x[:, k].round(4) for k in range(16)}, "litres": fuel.round(2)}


def make_part(task):
    name, start = task
    make, total, step, options = TABLES[name]
    rng = np.random.default_rng([zlib.crc32(name.encode()), start])
    part = pa.table(make(rng, np.arange(start, min(start + step, total)), total))
    if name.endswith(".parquet"):
        return part
    sep = options.get("sep", ",")
    out = io.BytesIO()
    if start == 0 and options.get("header", True):
        out.write((sep.join(part.column_names) + "\n").encode())
    quoting = "needed" if options.get("quoted") else "none"
    pacsv.write_csv(part, out, pacsv.WriteOptions(include_header=False, delimiter=sep, quoting_style=quoting))
    data = out.getvalue()
    if "encoding" in options:
        data = data.decode().encode(options["encoding"])
    return gzip.compress(data, 1, mtime=0) if name.endswith(".gz") else data


def main():
    folder = os.environ["JOBS_DATA"]
    os.makedirs(folder, exist_ok=True)
    with ProcessPoolExecutor(min(16, len(os.sched_getaffinity(0)))) as pool:
        pending = {
            name: [pool.submit(make_part, (name, start)) for start in range(0, total, step)]
            for name, (_, total, step, _) in TABLES.items()
        }
        for name in TABLES:
            parts = [future.result() for future in pending.pop(name)]
            path = os.path.join(folder, name)
            if name.endswith(".parquet"):
                pq.write_table(pa.concat_tables(parts), path)
            else:
                with open(path, "wb") as f:
                    f.writelines(parts)


if __name__ == "__main__":
    main()
