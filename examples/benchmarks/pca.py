"""Principal components of a tall table."""

import numpy as np
from sklearn.decomposition import PCA

rng = np.random.default_rng(0)
rows = rng.standard_normal((400_000, 512), dtype=np.float32) * np.linspace(4, 0.1, 512, dtype=np.float32)

pca = PCA(64)
pca.fit_transform(rows)
print(f"explained variance {pca.explained_variance_ratio_.sum():.2f}")
