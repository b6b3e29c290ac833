"""Fits one ridge regression. As a task of an array, it takes its alpha from the task's number."""

import argparse
import os

from sklearn.datasets import make_regression
from sklearn.linear_model import Ridge

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--positive", action="store_true", help="cuML lacks this, so the fit falls back")
args = parser.parse_args()

alpha = 10.0 ** (int(os.environ.get("SLURM_ARRAY_TASK_ID", "2")) - 2)
features, target = make_regression(20_000, 20, noise=5.0, random_state=0)
model = Ridge(alpha=alpha, positive=args.positive).fit(features, target)
print(f"alpha={alpha:g} intercept={model.intercept_:.4f}")
