"""Predict which subscribers leave with LightGBM and CatBoost, and explain the first with SHAP."""

import os
import tempfile

import lightgbm as lgb
import numpy as np
import pandas as pd
import shap
from catboost import CatBoostClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split

people = pd.read_csv(os.path.join(os.environ["JOBS_DATA"], "subscribers.csv"), index_col="subscriber")
for column in ["city", "device", "plan"]:
    people[column] = people[column].astype("category")
people["total_usage"] = people.filter(like="usage_").sum(axis=1)
people["newcomer"] = people["months"].apply(lambda m: int(m < 6))

X, y = people.drop(columns="left"), people["left"]
X_train, X_valid, y_train, y_valid = train_test_split(X, y, test_size=0.2, stratify=y, random_state=3)
model = lgb.LGBMClassifier(
    n_estimators=300, learning_rate=0.05, num_leaves=63, colsample_bytree=0.8, random_state=3, verbose=-1
)
model.fit(
    X_train,
    y_train,
    eval_set=[(X_valid, y_valid)],
    eval_metric="auc",
    callbacks=[lgb.early_stopping(30, verbose=False)],
)
risk = model.predict_proba(X_valid)[:, 1]

rival = CatBoostClassifier(
    iterations=100, learning_rate=0.2, random_seed=3, verbose=0, allow_writing_files=False
)
rival.fit(
    X_train,
    y_train,
    cat_features=["city", "device", "plan"],
    eval_set=(X_valid, y_valid),
    early_stopping_rounds=20,
)
rival_risk = rival.predict_proba(X_valid)[:, 1]

explained = X_valid.head(len(X_valid) // 60)
contributions = shap.TreeExplainer(model).shap_values(explained)
importance = pd.Series(np.abs(contributions).mean(axis=0), index=X.columns).sort_values(ascending=False)
print(importance.head(8))

pd.DataFrame({"risk": risk}, index=X_valid.index).to_csv(os.path.join(tempfile.mkdtemp(), "risk.csv"))
print("RESULT rows", len(X_train), len(X_valid))
print(
    f"RESULT auc lightgbm {roc_auc_score(y_valid, risk):.2f} catboost {roc_auc_score(y_valid, rival_risk):.2f}"
)
print("RESULT top_feature", importance.index[0])
