"""Hundreds of tiny fits, then one large one: the CPU should win the first part, the GPU the second."""

from sklearn.cluster import KMeans
from sklearn.datasets import load_wine, make_blobs
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

grid = {"svc__C": [0.1, 0.3, 1, 3, 10, 30, 100], "svc__gamma": [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1]}
search = GridSearchCV(make_pipeline(StandardScaler(), SVC()), grid, cv=10).fit(*load_wine(return_X_y=True))
print(search.best_params_, round(search.best_score_, 3))
points, _ = make_blobs(500_000, 64, centers=200, cluster_std=6, random_state=0)
print(f"{KMeans(200, n_init=1, random_state=0).fit(points.astype('float32')).inertia_:.2g}")
