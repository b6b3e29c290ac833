"""Uses objects in the ways that proxies get wrong, with or without a GPU."""

import copy
import datetime
import hashlib
import pickle
import sys
from multiprocessing.reduction import ForkingPickler
from os.path import basename as name_of
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import seaborn
import statsmodels.formula.api as formula
from sklearn.linear_model import Ridge

matplotlib.use("Agg")
random = np.random.default_rng(0)
table = pd.DataFrame({"k": list("ab") * 20, "x": random.normal(size=40), "y": random.normal(size=40)})

figure = seaborn.heatmap(table[["x", "y"]].corr(), annot=True).figure
figure.canvas.draw()
print(hashlib.md5(figure.canvas.buffer_rgba()).hexdigest())
print(table.groupby("k").apply(lambda part: formula.ols("y ~ x", part).fit().params))
print(type(table["x"].to_numpy()), np.ma.masked_where(table["x"].values > 0, table["y"].values).count())

months = pd.Series(range(12), pd.period_range("2020-01", periods=12, freq="M"))
print(months.loc[pd.Period("2020-03", "M") : pd.Period("2020-05", "M")])
times = pd.Series(pd.date_range("2024-01-01", periods=3))
print([isinstance(each, datetime.datetime) for each in (times[0], times.max(), pd.Timestamp("2024-01-01"))])
print(isinstance(times.diff()[1], datetime.timedelta), isinstance(table.index.names, list))

seen = []
table.groupby("k").apply(lambda part: seen.append(len(part)))
print(seen)

# pandas calls some arguments that are functions, and gives them a frame that they may change.
print(table.assign(z=lambda frame: frame.pop("x"), w=pd.col("y") + 1).shape, list(table))
labelled = pd.DataFrame({"a": [1]}, index=[name_of])
print(labelled.at[name_of, "a"], table.loc[lambda frame: frame["x"] > 1, lambda _: "k"].tolist())

# This is how plain Python pickles a frame. The object around it hides it from a simple search.
with_frame = pickle.loads(Path(sys.argv[1]).read_bytes())
with_frame.frames["a"][0]["n"] = table["x"].head(3).sort_values()
print(with_frame.frames["a"][0], with_frame.maker is pd.DataFrame, len(pickle.dumps(with_frame)) > 0)

ridge = Ridge()
print(copy.copy(ridge).set_params(alpha=2), ridge, pickle.loads(ForkingPickler.dumps(pd.to_datetime))("2020"))
