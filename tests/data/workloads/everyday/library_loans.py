"""Reader profiles from library loans: a reader-by-shelf table, favourite formats and reminders."""

import os
import tempfile

import pandas as pd

loans = pd.read_csv(os.path.join(os.environ["JOBS_DATA"], "loans.csv"), dtype={"card": str, "shelf": str})
loans["borrowed"] = pd.to_datetime(loans["borrowed"], format="%B %d %Y")
loans["fee"] = loans["days_out"].apply(lambda days: min(max(days - 21, 0) * 0.25, 10.0))
loans = loans.sort_values(["card", "borrowed"])
loans["gap"] = loans.groupby("card")["borrowed"].diff().dt.days

shelves = loans.pivot_table(index="card", columns="shelf", values="days_out", aggfunc="count", fill_value=0)
taste = shelves.div(shelves.sum(axis=1), axis=0)
formats = pd.get_dummies(loans[["card", "format"]], columns=["format"], dtype=int).groupby("card").sum()

readers = loans.groupby("card").agg(
    fees=("fee", "sum"),
    gap=("gap", "mean"),
    last_loan=("borrowed", "max"),
    overdue=("days_out", lambda d: (d > 21).mean()),
)
readers = readers.join(formats)
readers["focus"] = taste.max(axis=1)

reminders = []
for card, reader in readers.iterrows():
    if reader["fees"] > 60 and reader["overdue"] > 0.25:
        reminders.append(
            {"card": card, "owed": reader["fees"], "since": reader["last_loan"].strftime("%Y-%m")}
        )
reminders = pd.DataFrame(reminders)

out = tempfile.mkdtemp()
readers.to_csv(os.path.join(out, "readers.csv"))
taste.to_parquet(os.path.join(out, "taste.parquet"))
print("RESULT table", *shelves.shape, "reminders", len(reminders))
print(f"RESULT focus {readers['focus'].mean():.6g} gap {readers['gap'].mean():.6g}")
print(f"RESULT owed {reminders['owed'].sum():.6g}")
