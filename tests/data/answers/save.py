"""Saves models and frames in each of the usual ways, into the folder `saved`."""

import pickle
from pathlib import Path

import cloudpickle
import joblib
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import RobustScaler

table = pd.DataFrame(
    {
        "x": [1.0, 2.0, 4.0],
        "name": ["a", None, "c"],
        "count": pd.array([1, None, 2]),
        "kind": pd.Categorical(["p", "q", "p"]),
        "when": pd.date_range("2024-01-01", periods=3, tz="UTC"),
    }
)
model = Ridge(positive=True).fit(table[["x"]], [1.0, 2.0, 4.0])
things = {
    "table": table,
    "column": table.set_index(["kind", "when"])["name"],
    "parts": [table.columns, table["when"][0], pd.offsets.Day(2), table["kind"].dtype, table["x"].to_numpy()],
    "groups": table.groupby("kind"),
    "model": model,
    "pipeline": make_pipeline(RobustScaler(), Ridge(positive=True)).fit(table[["x"]], table["x"]),
    "method": model.predict,
    "frames-method": table["x"].sum,
}
folder = Path("saved")
folder.mkdir()
for name, thing in things.items():
    (folder / f"{name}.pickle").write_bytes(pickle.dumps(thing))
    (folder / f"{name}.cloudpickle").write_bytes(cloudpickle.dumps(thing))
    joblib.dump(thing, folder / f"{name}.joblib")
    pd.to_pickle(thing, folder / f"{name}.pandas")
table.to_pickle(folder / "table.own")
