"""Cross-validate three credit-risk models behind one preprocessing pipeline."""

import os
import tempfile

import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import GradientBoostingClassifier, HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

applications = pd.read_csv(os.path.join(os.environ["JOBS_DATA"], "applications.csv"), na_values="?")
applications["burden"] = applications["amount"] / applications["income"]
y = applications.pop("defaulted")
labels = ["job", "purpose", "housing"]
numbers = [c for c in applications.columns if c not in labels]

prepare = ColumnTransformer(
    [
        (
            "numbers",
            Pipeline([("fill", SimpleImputer(strategy="median")), ("scale", StandardScaler())]),
            numbers,
        ),
        (
            "labels",
            Pipeline(
                [
                    ("fill", SimpleImputer(strategy="constant", fill_value="unknown")),
                    ("encode", OneHotEncoder(handle_unknown="ignore", sparse_output=False)),
                ]
            ),
            labels,
        ),
    ]
)
candidates = {
    "logistic": LogisticRegression(max_iter=300),
    "histogram": HistGradientBoostingClassifier(max_iter=80, random_state=0),
    "boosting": GradientBoostingClassifier(
        n_estimators=20, learning_rate=0.3, subsample=0.5, max_features="sqrt", random_state=0
    ),
}

folds = StratifiedKFold(3, shuffle=True, random_state=0)
scores = pd.DataFrame(
    {
        name: cross_val_score(
            Pipeline([("prepare", prepare), ("model", model)]),
            applications,
            y,
            cv=folds,
            scoring="roc_auc",
            n_jobs=-1,
        )
        for name, model in candidates.items()
    }
)
scores.to_csv(os.path.join(tempfile.mkdtemp(), "scores.csv"))
for name in scores:
    print(f"RESULT auc {name} {scores[name].mean():.2f}")
