"""Distance, surcharge and lateness of every parcel, summarised by postcode."""

import math
import os
import tempfile

import pandas as pd

PROMISED_HOURS = {"overnight": 24, "express": 48, "ground": 96, "economy": 144}


def route_km(row):
    a, b = math.radians(row["from_lat"]), math.radians(row["to_lat"])
    across = math.radians(row["to_lon"] - row["from_lon"])
    h = math.sin((b - a) / 2) ** 2 + math.cos(a) * math.cos(b) * math.sin(across / 2) ** 2
    return 12742 * math.asin(math.sqrt(h))


def surcharge(row):
    if row["kg"] > 20:
        return 15 + 0.4 * row["kg"]
    elif row["service"] == "overnight" and row["km"] > 400:
        return 9.5
    elif row["weekend"]:
        return 2.0
    return 0.0


parcels = pd.read_csv(
    os.path.join(os.environ["JOBS_DATA"], "parcels.csv"),
    dtype={"zip": str},
    parse_dates=["sent_at", "delivered_at"],
    low_memory=False,
)
parcels = parcels.dropna(subset=["delivered_at"])
parcels["weekend"] = parcels["sent_at"].apply(lambda t: t.weekday() >= 5)
parcels["month"] = parcels["sent_at"].apply(lambda t: t.month)
parcels["area"] = parcels["zip"].apply(lambda z: z[:3])
parcels["km"] = parcels.apply(route_km, axis=1)
parcels["surcharge"] = parcels.apply(surcharge, axis=1)
parcels["hours"] = (parcels["delivered_at"] - parcels["sent_at"]).dt.total_seconds() / 3600
parcels["late"] = parcels["hours"] > parcels["service"].map(lambda s: PROMISED_HOURS[s])
print(parcels[["kg", "km", "hours"]].describe())

areas = parcels.groupby(["area", "month"]).agg(
    parcels=("tracking", "count"), late=("late", "mean"), km=("km", "mean")
)
out = tempfile.mkdtemp()
areas.to_csv(os.path.join(out, "areas.csv"))
parcels[parcels["late"]].to_csv(os.path.join(out, "late_parcels.csv"), index=False)
print("RESULT rows", len(parcels), len(areas))
print(f"RESULT km {parcels['km'].mean():.6g} surcharge {parcels['surcharge'].sum():.6g}")
print(f"RESULT late {parcels['late'].mean():.6g}")
