"""Prints what the files in a folder hold. `loaded.txt` is what it printed in the run that saved them."""

import pickle
import sys
import warnings
from pathlib import Path

import joblib
import pandas as pd
import sklearn

warnings.simplefilter("ignore")
rows = pd.DataFrame({"a": [0.1, 0.9], "b": [0.5, 0.5]})
for path in sorted(Path(sys.argv[1]).glob("*.pickle")) + sorted(Path(sys.argv[1]).glob("*.joblib")):
    thing = joblib.load(path) if path.suffix == ".joblib" else pickle.loads(path.read_bytes())
    if hasattr(thing, "predict"):
        print(path.name, type(thing).__name__, [round(float(each), 2) for each in thing.predict(rows)])
    else:
        print(path.name, thing.dtypes.to_dict(), thing, sep="\n")
