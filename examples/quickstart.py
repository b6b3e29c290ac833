"""Find groups of customers, and model what they spend. One step has no GPU version."""

from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge

habits, _ = make_blobs(200_000, 40, centers=8, random_state=0)
habits = habits.astype("float32")
spend = habits[:, :5].sum(axis=1)

compact = PCA(10).fit_transform(habits)
groups = KMeans(8, random_state=0).fit_predict(compact)
model = Ridge(positive=True).fit(habits[:20_000], spend[:20_000])
print(f"{len(set(groups))} groups, R² {model.score(habits, spend):.3f}")
