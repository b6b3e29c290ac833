"""UMAP and t-SNE of handwritten digits, how well each keeps neighbours, and HDBSCAN's clusters."""

import hdbscan
import umap
from sklearn.datasets import load_digits
from sklearn.manifold import TSNE, trustworthiness
from sklearn.metrics import adjusted_rand_score

pixels, digit = load_digits(return_X_y=True)

for name, method in (("UMAP", umap.UMAP(random_state=0)), ("t-SNE", TSNE(random_state=0))):
    points = method.fit_transform(pixels)
    clusters = hdbscan.HDBSCAN(min_cluster_size=40).fit_predict(points)
    print(
        f"{name}: trustworthiness {trustworthiness(pixels, points):.3f}, "
        f"agreement of its clusters with the digits {adjusted_rand_score(digit, clusters):.2f}"
    )
