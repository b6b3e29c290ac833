"""A random forest, with every core on the CPU's side."""

from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier

rows, labels = make_classification(250_000, 50, n_informative=25, random_state=0)
rows = rows.astype("float32")

forest = RandomForestClassifier(100, max_depth=14, n_jobs=-1, random_state=0)
forest.fit(rows[25_000:], labels[25_000:])
print(f"accuracy {forest.score(rows[:25_000], labels[:25_000]):.2f}")
