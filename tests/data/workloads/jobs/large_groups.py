"""Groups, joins and sorts ten million rows: work that the GPU should win."""

import os

import pandas as pd

orders = pd.read_parquet(os.path.join(os.environ.get("JOBS_DATA", "data"), "orders-large.parquet"))
orders["total"] = orders["count"] * orders["price"] * (1 - orders["discount"].fillna(0))
customers = orders.groupby("customer", as_index=False).agg(
    spent=("total", "sum"), usual=("price", "median"), items=("item", "nunique")
)
joined = orders.merge(customers, on="customer")
top = joined.sort_values(["shop", "total"], ascending=[True, False]).groupby("shop").head(3)
fine = orders.groupby(["shop", "customer", "item"]).agg({"total": "sum"})
print(
    len(customers),
    len(top),
    len(fine),
    round(float(top["total"].sum())),
    len(orders.drop_duplicates(["customer", "day"])),
)
