"""Turn a raw helpdesk export into a tidy table of tickets."""

import os
import re
import tempfile
from urllib.parse import urlparse

import pandas as pd

ERROR_CODE = re.compile(r"error (E\d{4})")


def find_error(message):
    found = ERROR_CODE.search(message)
    return found.group(1) if found else "none"


tickets = pd.read_csv(os.path.join(os.environ["JOBS_DATA"], "tickets.csv"), encoding="utf-8")
tickets["opened"] = pd.to_datetime(tickets["opened"], format="%d %b %Y %H:%M")
tickets["firm"] = tickets["contact"].apply(lambda address: address.split("@")[1].lower())
tickets["section"] = tickets["page"].apply(lambda url: urlparse(url).path.split("/")[1])
tickets["error"] = tickets["message"].apply(find_error)
tickets["urgent"] = tickets["message"].apply(lambda m: 1 if "urgent" in m.lower() else 0)
tickets["message"] = tickets["message"].map(lambda m: re.sub(r"[^\w ]", "", m))
tickets["words"] = tickets["message"].apply(lambda m: len(m.split()))
tickets["shift"] = tickets["opened"].apply(lambda t: "day" if 8 <= t.hour < 18 else "night")
tickets["hours"] = tickets["minutes"] / 60

print(pd.crosstab(tickets["section"], tickets["error"]))
firms = tickets.groupby(["firm", "shift"])["hours"].agg(["size", "median", lambda h: h.quantile(0.9)])
firms.columns = ["tickets", "median", "p90"]

tidy = tickets.drop(columns=["page", "minutes"]).sort_values("opened")
tidy.to_csv(os.path.join(tempfile.mkdtemp(), "tickets_tidy.csv"), index=False)
print(
    "RESULT tickets",
    len(tidy),
    "urgent",
    int(tidy["urgent"].sum()),
    "errors",
    int((tidy["error"] != "none").sum()),
)
print(f"RESULT words {tidy['words'].mean():.6g} p90 {firms['p90'].mean():.6g}")
print("RESULT busiest", tidy["section"].value_counts().idxmax())
