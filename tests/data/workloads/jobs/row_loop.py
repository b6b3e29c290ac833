"""Walks a small table cell by cell, as many scripts do: work that the CPU should win."""

import os

import pandas as pd

orders = pd.read_csv(os.path.join(os.environ.get("JOBS_DATA", "data"), "orders-small.csv"))
orders["total"] = 0.0
for row in range(len(orders)):
    orders.loc[row, "total"] = orders.loc[row, "count"] * orders.loc[row, "price"]
best = {shop: orders[orders["shop"] == shop]["total"].max() for shop in orders["shop"].unique()}
print(round(sum(best.values()), 2))
