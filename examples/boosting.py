"""XGBoost on two million rows. The script names no device."""

import time

import numpy as np
from sklearn.metrics import roc_auc_score
from xgboost import XGBClassifier

rng = np.random.default_rng(0)
X = rng.standard_normal((2_400_000, 40), dtype=np.float32)
y = X[:, 0] * X[:, 1] + np.sin(2 * X[:, 2]) + X[:, 3:9].sum(axis=1) / 3 + rng.standard_normal(len(X)) > 0

start = time.perf_counter()
model = XGBClassifier(n_estimators=400, max_depth=8, learning_rate=0.05).fit(X[:2_000_000], y[:2_000_000])
chances = model.predict_proba(X[2_000_000:])[:, 1]
print(f"seconds {time.perf_counter() - start:.2f}")
print(f"AUC {roc_auc_score(y[2_000_000:], chances):.4f}")
