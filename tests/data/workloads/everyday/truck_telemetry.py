"""Group truck trips into driving styles, then predict fuel use with a small neural network."""

import os
import tempfile

import numpy as np
import pandas as pd
from sklearn.metrics import silhouette_score
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import StandardScaler

trips = pd.read_parquet(os.path.join(os.environ["JOBS_DATA"], "trucks.parquet"))
signals = StandardScaler().fit_transform(trips.filter(like="signal_"))

styles, quality = {}, {}
for k in (3, 6):
    styles[k] = GaussianMixture(n_components=k, random_state=2).fit_predict(signals)
    quality[k] = silhouette_score(signals, styles[k], sample_size=len(trips) // 25, random_state=2)
best = max(quality, key=quality.get)
trips["style"] = styles[best]
print(trips.groupby("style")["litres"].describe())

X = np.hstack([signals, pd.get_dummies(trips["style"]).to_numpy(dtype=float)])
X_train, X_test, y_train, y_test = train_test_split(X, trips["litres"], test_size=0.2, random_state=2)
network = MLPRegressor(
    hidden_layer_sizes=(128, 64), batch_size=512, learning_rate_init=0.005, max_iter=8, random_state=2
).fit(X_train, y_train)

trips[["trip", "style", "litres"]].to_parquet(os.path.join(tempfile.mkdtemp(), "styles.parquet"))
print(f"RESULT styles {best} silhouette {quality[best]:.2f}")
print(f"RESULT r2 {network.score(X_test, y_test):.2f}")
