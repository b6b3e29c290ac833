"""Bill motorway crossings read in chunks, and total the fines for speeding."""

import os
import tempfile

import pandas as pd

data = os.environ["JOBS_DATA"]
gantries = pd.read_csv(os.path.join(data, "gantries.csv"), index_col="gantry")

pieces = []
for chunk in pd.read_csv(
    os.path.join(data, "crossings.csv"),
    chunksize=500_000,
    parse_dates=["seen"],
    dtype={"axles": "int8", "lane": "int8"},
):
    chunk = chunk[chunk["status"] != "VOID"]
    pieces.append(chunk.join(gantries, on="gantry"))
crossings = pd.concat(pieces, ignore_index=True)

crossings["factor"] = crossings["axles"].apply(lambda a: 1.0 if a <= 2 else 0.75 * a)
crossings["toll"] = crossings["base_toll"] * crossings["factor"]
crossings["toll"] = crossings["toll"].where(crossings["seen"].dt.hour.between(6, 21), crossings["toll"] * 0.6)
crossings["day"] = crossings["seen"].dt.normalize()
crossings = crossings.sort_values("day")

fines = {}
for row in crossings[crossings["speed"] > crossings["limit"]].itertuples():
    over = row.speed - row.limit
    if over > 10:
        fines[row.tag] = fines.get(row.tag, 0) + (120 if over > 30 else 40)

bills = (
    crossings.groupby("tag")
    .agg(trips=("toll", "size"), tolls=("toll", "sum"), last_seen=("seen", "max"))
    .reset_index()
)
bills["fines"] = bills["tag"].map(fines).fillna(0)
bills = bills.sort_values("trips", ascending=False)
takings = crossings.groupby(["road", "day"])["toll"].sum()

bills.to_csv(os.path.join(tempfile.mkdtemp(), "bills.csv"), index=False)
print("RESULT crossings", len(crossings), "tags", len(bills))
print(f"RESULT tolls {bills['tolls'].sum():.6g} fines {bills['fines'].sum():.6g}")
print(f"RESULT best_day {takings.max():.6g}")
