"""Compare a tree and a forest on one-hot hotel bookings with LightGBM on the raw categories."""

import os
import tempfile

import lightgbm as lgb
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier

bookings = pd.read_csv(os.path.join(os.environ["JOBS_DATA"], "bookings.csv"), parse_dates=["arrival"])
bookings["agent"] = bookings["agent"].fillna("direct")
bookings["month"] = bookings["arrival"].dt.month_name()
bookings["value"] = bookings["rate"] * bookings["nights"]
print(bookings.groupby("deposit")["cancelled"].mean())

X = pd.get_dummies(bookings.drop(columns=["cancelled", "arrival"]), drop_first=True)
X_train, X_test, y_train, y_test = train_test_split(X, bookings["cancelled"], test_size=0.2, random_state=11)

tree = DecisionTreeClassifier(max_depth=8, min_samples_leaf=50, random_state=11).fit(X_train, y_train)
forest = RandomForestClassifier(n_estimators=50, max_depth=14, n_jobs=-1, random_state=11).fit(
    X_train, y_train
)
tree_chance = tree.predict_proba(X_test)[:, 1]
forest_chance = forest.predict_proba(X_test)[:, 1]

labels = ["hotel", "country", "agent", "deposit", "month"]
coded = bookings.drop(columns=["cancelled", "arrival"]).astype({name: "category" for name in labels})
fit_set = lgb.Dataset(coded.loc[X_train.index], y_train, categorical_feature=labels)
check_set = lgb.Dataset(coded.loc[X_test.index], y_test, reference=fit_set)
booster = lgb.train(
    {"objective": "binary", "learning_rate": 0.05, "seed": 11, "verbose": -1},
    fit_set,
    num_boost_round=300,
    valid_sets=[check_set],
    callbacks=[lgb.early_stopping(25, verbose=False)],
)
booster_chance = booster.predict(coded.loc[X_test.index])

ranking = pd.Series(forest.feature_importances_, index=X.columns).nlargest(25)
ranking.to_csv(os.path.join(tempfile.mkdtemp(), "importances.csv"))
print("RESULT shape", *X.shape)
print(
    f"RESULT auc tree {roc_auc_score(y_test, tree_chance):.2f} forest {roc_auc_score(y_test, forest_chance):.2f}"
)
print(f"RESULT auc lightgbm {roc_auc_score(y_test, booster_chance):.2f}")
print("RESULT top_feature", ranking.index[0])
