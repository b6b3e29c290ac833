"""pandas, scikit-learn and XGBoost in one script, and so in one report."""

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import roc_auc_score
from xgboost import XGBClassifier

ORDERS, CUSTOMERS = 20_000_000, 1_000_000
rng = np.random.default_rng(0)
orders = pd.DataFrame(
    {
        "customer": rng.integers(0, CUSTOMERS, ORDERS),
        "amount": rng.gamma(2.0, 30.0, ORDERS),
        "days_ago": rng.integers(0, 365, ORDERS),
    }
)

habits = orders.groupby("customer").agg(
    orders=("amount", "count"), spent=("amount", "sum"), quiet=("days_ago", "min")
)
habits["segment"] = KMeans(50, random_state=0).fit_predict(habits)
luck = pd.Series(rng.normal(size=len(habits)), habits.index)
has_left = habits["quiet"] / 30 - habits["spent"] / 1500 + luck > 0

model = XGBClassifier(n_estimators=300).fit(habits.iloc[:800_000], has_left.iloc[:800_000])
chances = model.predict_proba(habits.iloc[800_000:])[:, 1]
print(f"AUC {roc_auc_score(has_left.iloc[800_000:], chances):.2f}")
