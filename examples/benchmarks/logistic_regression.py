"""Logistic regression over many classes."""

import numpy as np
from sklearn.linear_model import LogisticRegression

rng = np.random.default_rng(0)
rows = rng.standard_normal((500_000, 200), dtype=np.float32)
labels = (rows @ rng.standard_normal((200, 30), dtype=np.float32)).argmax(axis=1)

model = LogisticRegression(max_iter=500).fit(rows[50_000:], labels[50_000:])
print(f"accuracy {model.score(rows[:50_000], labels[:50_000]):.2f}")
