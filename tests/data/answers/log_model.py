"""Prints the requirements that MLflow records for a model."""

import tempfile
from pathlib import Path

import mlflow.sklearn
import pandas as pd
from sklearn.linear_model import Ridge

model = Ridge(positive=True).fit(pd.DataFrame({"x": [1.0, 2.0]}), [1.0, 2.0])
with tempfile.TemporaryDirectory() as folder:
    mlflow.sklearn.save_model(model, f"{folder}/model", serialization_format="cloudpickle")
    print(Path(folder, "model/requirements.txt").read_text())
