"""Writes the files that the jobs read, into the folder named by JOBS_DATA (default: ./data)."""

import os
from pathlib import Path

import numpy as np
import pandas as pd

folder = Path(os.environ.get("JOBS_DATA", "data"))
folder.mkdir(exist_ok=True)
random = np.random.default_rng(0)


def orders(rows):
    shops = np.array([f"shop-{n:03}" for n in range(100)])
    customers = np.array([f"c{n:07}" for n in range(max(rows // 100, 10))])
    frame = pd.DataFrame(
        {
            "shop": random.choice(shops, rows),
            "customer": random.choice(customers, rows),
            "item": random.integers(0, 50_000, rows),
            "day": np.datetime64("2025-01-01") + random.integers(0, 365, rows).astype("timedelta64[D]"),
            "count": random.integers(1, 6, rows),
            "price": random.gamma(2, 20, rows).round(2),
            "discount": np.where(random.random(rows) < 0.2, np.nan, random.random(rows).round(2)),
        }
    )
    frame["returned"] = (random.random(rows) < 0.05 + frame["price"] / 400 + frame["count"] / 40).astype(int)
    return frame


orders(10_000_000).to_parquet(folder / "orders-large.parquet")
orders(1_000_000).to_csv(folder / "orders-medium.csv", index=False)
orders(5_000).to_csv(folder / "orders-small.csv", index=False)
