"""A churn model as a data scientist might write it, with each of the habits that the report advises on."""

import sys

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

ROWS = int(sys.argv[1]) if len(sys.argv) > 1 else 200_000
random = np.random.default_rng(0)

orders = pd.DataFrame(
    {
        "customer": random.integers(0, ROWS // 10, ROWS),
        "shop": random.choice(["north", "south", "east", "west"], ROWS),
        "day": np.datetime64("2025-01-01") + random.integers(0, 365, ROWS).astype("timedelta64[D]"),
        "count": random.integers(1, 6, ROWS),
        "price": random.gamma(2, 20, ROWS).round(2),
    }
)
orders = orders.drop_duplicates()
orders = orders[orders["price"] < 400]
orders["total"] = orders["count"] * orders["price"]
orders["month"] = orders["day"].dt.month
orders["band"] = orders.apply(lambda row: "large" if row["total"] > 150 else "small", axis=1)
orders["shop"] = orders["shop"].str.upper()
orders["running"] = orders["total"].expanding().mean()
print(orders.head(3).to_html().count("<tr"), orders["total"].head(3).sum().round())

by_customer = orders.groupby("customer")
customers = by_customer.agg(spent=("total", "sum"), visits=("day", "nunique"), usual=("price", "median"))
customers["last"] = by_customer["month"].max()
customers["decile"] = pd.qcut(customers["spent"], 10, labels=False)
customers = customers.fillna(0).sort_values("spent").reset_index()

loyalty = []
for _, customer in customers.head(2_000).iterrows():
    loyalty.append(customer["visits"] * customer["usual"])

for row in range(300):
    if customers.loc[row, "visits"] < 3:
        customers.loc[row, "usual"] = 0.0


class Logarithm(TransformerMixin, BaseEstimator):
    def fit(self, features, target=None):
        self.least_ = np.asarray(features).min(axis=0)
        return self

    def transform(self, features):
        return np.log1p(np.abs(np.asarray(features) - self.least_))


features = customers[["spent", "visits", "usual", "decile"]].to_numpy(float)
has_left = (customers["last"] < 11).to_numpy()
train, test, known, unknown = train_test_split(features, has_left, random_state=0)

segments = KMeans(8, n_init=1, random_state=0).fit_predict(PCA(3).fit_transform(train))
Ridge(positive=True).fit(train, segments).predict(test)
for model in (LogisticRegression(), RandomForestClassifier(30), HistGradientBoostingClassifier()):
    fitted = make_pipeline(Logarithm(), StandardScaler(), model).fit(train, known)
    print(type(model).__name__, round(roc_auc_score(unknown, fitted.predict_proba(test)[:, 1]), 1))
print(cross_val_score(ExtraTreesClassifier(30, max_depth=9), train, known).mean().round(1))
