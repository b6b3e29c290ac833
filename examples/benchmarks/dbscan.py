"""Density-based clustering."""

from sklearn.cluster import DBSCAN
from sklearn.datasets import make_blobs

rows, _ = make_blobs(200_000, 32, centers=100, random_state=0)

labels = DBSCAN(eps=6.5, min_samples=10, n_jobs=-1).fit_predict(rows.astype("float32"))
print(f"{labels.max() + 1} clusters")
