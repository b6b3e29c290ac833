"""A lazy join and group over 50 million rows. The script names no engine."""

import time

import numpy as np
import polars as pl

ROWS, CUSTOMERS = 50_000_000, 5_000_000
rng = np.random.default_rng(0)
orders = pl.LazyFrame({"customer": rng.integers(0, CUSTOMERS, ROWS), "cents": rng.integers(1, 10_000, ROWS)})
customers = pl.LazyFrame({"customer": np.arange(CUSTOMERS), "town": rng.integers(0, 100_000, CUSTOMERS)})
query = (
    orders.join(customers, on="customer")
    .group_by("town")
    .agg(pl.col("cents").sum(), pl.col("customer").n_unique())
    .sort("town")
)

# The first query pays for starting the engine.
for _ in range(3):
    start = time.perf_counter()
    towns = query.collect()
print(f"seconds {time.perf_counter() - start:.3f}")
print(towns.shape, towns.hash_rows().sum())
