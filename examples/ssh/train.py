"""Fits a classifier to a CSV file, and saves it as model.pkl.

accelrun ssh HOST --include readings.csv --fetch model.pkl train.py readings.csv
"""

import pickle
import sys

import pandas as pd
from features import prepare
from sklearn.linear_model import LogisticRegression

readings = pd.read_csv(sys.argv[1])
features, failed = prepare(readings), readings["failed"]
model = LogisticRegression().fit(features, failed)
print(f"accuracy on the training data: {model.score(features, failed):.2f}")
with open("model.pkl", "wb") as file:
    pickle.dump(model, file)
