"""Reads a million rows, makes features and fits three models: each part has its own best place."""

import os

import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

orders = pd.read_csv(
    os.path.join(os.environ.get("JOBS_DATA", "data"), "orders-medium.csv"), parse_dates=["day"]
)
orders["weekday"] = orders["day"].dt.dayofweek
orders["discount"] = orders["discount"].fillna(0)
orders["usual"] = orders.groupby("customer")["price"].transform("mean")
orders["size"] = orders["price"].apply(lambda price: "large" if price > 50 else "small")
numbers, words = ["count", "price", "discount", "usual"], ["weekday", "size"]
train, test = train_test_split(orders, random_state=0)
for model in (
    LogisticRegression(),
    RandomForestClassifier(100, max_depth=12, n_jobs=-1, random_state=0),
    HistGradientBoostingClassifier(random_state=0),
):
    columns = ColumnTransformer(
        [("numbers", StandardScaler(), numbers), ("words", OneHotEncoder(sparse_output=False), words)]
    )
    fitted = make_pipeline(columns, model).fit(train, train["returned"])
    print(type(model).__name__, round(roc_auc_score(test["returned"], fitted.predict_proba(test)[:, 1]), 3))
