"""k-means with many clusters."""

import numpy as np
from sklearn.cluster import KMeans

rows = np.random.default_rng(0).random((500_000, 64), dtype=np.float32)

kmeans = KMeans(256, n_init=1, max_iter=100, random_state=0).fit(rows)
print(f"inertia per row {kmeans.inertia_ / len(rows):.1f}")
