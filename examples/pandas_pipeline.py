"""Join, filter, group and rank five million orders, in plain pandas."""

import numpy as np
import pandas as pd

rng = np.random.default_rng(0)
count = 5_000_000
orders = pd.DataFrame(
    {
        "product": rng.integers(0, 2_000, count),
        "day": rng.integers(0, 365, count),
        "units": rng.integers(1, 10, count),
    }
)
products = pd.DataFrame({"product": np.arange(2_000), "price": rng.integers(1, 200, 2_000)})
products["aisle"] = "aisle " + (products["product"] % 12).astype(str)

sales = orders.merge(products, on="product")
sales["revenue"] = sales["units"] * sales["price"]
second_half = sales[sales["day"] >= 182]
best = second_half.groupby("aisle")["revenue"].sum().sort_values(ascending=False).head(3)

# Going row by row falls back. On three rows that costs nothing, and the report shows it.
for row in best.reset_index().itertuples():
    print(row.aisle, row.revenue)
