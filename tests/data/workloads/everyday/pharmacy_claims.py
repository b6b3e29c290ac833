"""Reimbursement by drug class and age band, with each pharmacy's costliest drugs."""

import os
import tempfile

import pandas as pd

CLASSES = {"A": "digestive", "C": "cardiac", "J": "antibiotic", "N": "nervous", "R": "respiratory"}


def refund(cost):
    if cost < 5:
        return 0.0
    elif cost < 100:
        return (cost - 5) * 0.65
    else:
        return 61.75 + (cost - 100) * 0.9


claims = pd.read_csv(
    os.path.join(os.environ["JOBS_DATA"], "claims.txt"),
    sep="|",
    encoding="latin-1",
    usecols=["member", "pharmacy", "town", "drug", "filled", "age", "cost"],
    dtype={"pharmacy": str},
)
claims["filled"] = pd.to_datetime(claims["filled"])
claims["town"] = claims["town"].apply(lambda name: name.strip().upper())
claims["class"] = claims["drug"].map(lambda code: CLASSES.get(code[0], "other"))
claims["refund"] = claims["cost"].apply(refund)
claims["band"] = pd.cut(
    claims["age"], [0, 18, 40, 65, 120], right=False, labels=["child", "young", "middle", "senior"]
)
claims["share"] = claims.groupby("pharmacy")["cost"].transform(lambda c: c / c.sum())

by_band = claims.pivot_table(index="class", columns="band", values="refund", aggfunc="sum", observed=True)
print(by_band.round())
members = claims.groupby("member").agg({"filled": lambda d: (d.max() - d.min()).days, "refund": "sum"})
spend = claims.groupby(["pharmacy", "drug"], as_index=False)["cost"].sum()
costliest = spend.groupby("pharmacy").apply(lambda g: g.nlargest(3, "cost"))

out = tempfile.mkdtemp()
members.to_csv(os.path.join(out, "members.csv"))
costliest.to_csv(os.path.join(out, "costliest.csv"), float_format="%.2f")
print(f"RESULT refunds {by_band.sum().sum():.6g} towns {claims['town'].nunique()}")
print(f"RESULT active_days {members['filled'].mean():.6g} largest_share {claims['share'].max():.6g}")
print(f"RESULT costliest {costliest['cost'].sum():.6g}")
