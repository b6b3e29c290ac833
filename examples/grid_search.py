"""A grid search in worker processes. The report counts their calls, and names the line that sent them."""

from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV

rows, labels = make_classification(20_000, 30, n_informative=10, random_state=0)

# Half of the grid falls back, since cuML does not prune.
grid = {"max_depth": [6, 12], "ccp_alpha": [0.0, 0.001]}
search = GridSearchCV(RandomForestClassifier(30, random_state=0), grid, cv=3, n_jobs=2)
search.fit(rows.astype("float32"), labels)
print(search.best_params_, f"{search.best_score_:.3f}")
