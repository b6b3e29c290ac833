"""The names that the code in src/report/advice.toml uses."""
# ruff: noqa: F401

import numpy as np
import pandas as pd
import polars as pl
import scipy.sparse
from sklearn.cluster import DBSCAN, KMeans
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import Ridge
from sklearn.manifold import TSNE
from xgboost import XGBRegressor

X = np.random.default_rng(0).random((500, 6), dtype=np.float32)
y = X.sum(axis=1)
label = (y > 3).astype("int32")
query = pl.LazyFrame({"a": [1.0, 2.0]})
sparse = scipy.sparse.csr_matrix(X)
frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "name": ["left-right"] * len(X)})
