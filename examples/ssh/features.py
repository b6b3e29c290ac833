"""A local module: accelrun sends it along because train.py imports it."""

import pandas as pd


def prepare(readings: pd.DataFrame) -> pd.DataFrame:
    features = readings[["temperature", "vibration"]]
    return (features - features.mean()) / features.std()
