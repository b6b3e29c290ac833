"""Polars's interfaces. It prints what has to be the same on either side."""

import io
from pathlib import Path

import polars as pl

sales = pl.DataFrame({"shop": [1, 2, 1, 3], "price": [1.5, 2.0, 4.0, None]})
sales.write_parquet("sales.parquet")
totals = pl.scan_parquet("sales.parquet").group_by("shop").agg(pl.col("price").sum()).sort("shop")

print(totals.collect().rows())
print([frame.height for frame in pl.collect_all(query for query in (totals, sales.lazy().drop_nulls()))])
totals.sink_csv("totals.csv")
totals.sink_ndjson(buffer := io.BytesIO())
pl.collect_all([totals.sink_parquet("totals.parquet", lazy=True)])
print(Path("totals.csv").read_text(), buffer.getvalue(), pl.read_parquet("totals.parquet").height)

print(totals.collect(engine="streaming").height)
seen = []
doubled = pl.col("shop").map_elements(lambda shop: seen.append(shop) or 2 * shop, pl.Int64)
print(sales.lazy().select(doubled).collect().rows(), seen)
print(sales.lazy().select(pl.col("price").ewm_mean(alpha=0.5)).collect().height)
print(sales.join(sales, on="shop").height)
try:
    totals.select("missing").collect()
except pl.exceptions.ColumnNotFoundError as error:
    print(type(error).__name__)
