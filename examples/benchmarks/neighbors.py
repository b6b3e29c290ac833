"""Exact nearest neighbours."""

import numpy as np
from sklearn.neighbors import NearestNeighbors

rng = np.random.default_rng(0)
rows = rng.random((400_000, 128), dtype=np.float32)
queries = rng.random((40_000, 128), dtype=np.float32)

distances, _ = NearestNeighbors(n_neighbors=10, algorithm="brute").fit(rows).kneighbors(queries)
print(f"mean distance {distances.mean():.2f}")
