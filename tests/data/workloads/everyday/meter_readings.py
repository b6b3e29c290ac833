"""Clean hourly electricity readings and flag spikes against each meter's recent use."""

import os
import tempfile

import pandas as pd

path = os.path.join(os.environ["JOBS_DATA"], "meters.csv.gz")
readings = pd.read_csv(
    path,
    sep=";",
    names=["meter", "read_at", "kwh", "volts", "tariff"],
    na_values=["ERR", "-"],
    parse_dates=["read_at"],
)
print(readings.describe())
print(readings.isna().sum())

readings["volts"] = readings["volts"].where(readings["volts"].between(218, 242))
readings["kwh"] = readings.groupby("meter")["kwh"].transform(lambda s: s.fillna(s.median()))
readings["usual"] = readings.groupby("meter")["kwh"].transform(lambda s: s.rolling(24, min_periods=6).mean())
readings["spike"] = readings["kwh"] > 3 * readings["usual"]

meters = readings.groupby("meter").agg(
    total=("kwh", "sum"),
    swing=("volts", lambda v: v.max() - v.min()),
    spikes=("spike", "sum"),
)

timeline = readings.set_index("read_at").sort_index(ascending=False)
daily = timeline.groupby(["tariff", pd.Grouper(freq="D")])["kwh"].sum().unstack("tariff")

out = tempfile.mkdtemp()
readings.to_parquet(os.path.join(out, "readings.parquet"))
timeline[timeline["spike"]].to_csv(os.path.join(out, "spikes.csv"))
daily.to_csv(os.path.join(out, "daily.csv"))
print("RESULT meters", len(meters), "spikes", int(meters["spikes"].sum()))
print(f"RESULT swing {meters['swing'].mean():.6g} usual {readings['usual'].mean():.6g}")
print(f"RESULT peak_day {daily.sum(axis=1).max():.6g}")
