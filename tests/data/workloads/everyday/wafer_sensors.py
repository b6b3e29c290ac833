"""Screen two hundred process probes, one by one, for a link with scrapped wafers."""

import os
import tempfile

import pandas as pd

wafers = pd.read_csv(os.path.join(os.environ["JOBS_DATA"], "wafers.csv"), index_col="wafer", low_memory=False)
overview = wafers.describe().T
print(overview.head())

findings = []
for name in [c for c in wafers.columns if c.startswith("probe_")]:
    missing = wafers[name].isnull().mean()
    if missing > 0.5 or wafers[name].nunique() < 2:
        wafers = wafers.drop(columns=name)
        continue
    low, high = wafers[name].quantile(0.01), wafers[name].quantile(0.99)
    values = wafers[name].fillna(wafers[name].median()).clip(low, high)
    values = (values - values.groupby(wafers["chamber"]).transform("mean")) / values.std()
    wafers[name] = values.astype("float32")
    findings.append(
        {"probe": name, "missing": missing, "skew": values.skew(), "link": values.corr(wafers["scrapped"])}
    )

findings = pd.DataFrame(findings)
findings["strength"] = findings["link"].apply(abs)
best = findings.sort_values("strength", ascending=False).head(20)["probe"].tolist()
alarms = (wafers[best].abs() > 2).sum(axis=1)
scrap_rate = wafers["scrapped"].groupby(pd.cut(alarms, [-1, 0, 3, 20]), observed=True).mean()
print(scrap_rate)

out = tempfile.mkdtemp()
wafers.to_parquet(os.path.join(out, "wafers_clean.parquet"))
findings.to_csv(os.path.join(out, "findings.csv"), index=False)
print("RESULT kept", len(findings), "best", best[0])
print(f"RESULT strength {findings['strength'].mean():.6g} spread {overview['std'].mean():.6g}")
print(f"RESULT worst_scrap_rate {scrap_rate.max():.6g}")
