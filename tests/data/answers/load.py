"""Prints what the files of `save.py` hold. Its arguments are modules that loading must do without."""

import pickle
import sys
from pathlib import Path

import joblib
import pandas as pd

sys.modules.update(dict.fromkeys(sys.argv[1:]))
rows = pd.DataFrame({"x": [3.0]})
uses = {
    "groups": lambda groups: groups["x"].sum(),
    "model": lambda model: (model, model.predict(rows), model.feature_names_in_),
    "pipeline": lambda pipeline: pipeline.predict(rows),
    "method": lambda predict: predict(rows),
    "frames-method": lambda total: total(),
}
for path in sorted(Path("saved").iterdir()):
    thing = joblib.load(path) if path.suffix == ".joblib" else pickle.loads(path.read_bytes())
    print(path.name, uses.get(path.stem, str)(thing))
