"""XGBoost's interfaces. It prints what has to be the same on either side, and saves two models."""

import pickle

import numpy as np
import xgboost as xgb
from sklearn.model_selection import GridSearchCV

X = np.random.default_rng(0).random((2000, 5))
y = (X[:, 0] > 0.5) * 1

model = xgb.XGBClassifier(n_estimators=5).fit(X, y, eval_set=[(X, y)], verbose=False)
print(
    model.get_params()["device"], model.predict(X[:4]), model.predict_proba(X).shape, model.score(X, y) > 0.98
)
booster = xgb.train([("max_depth", 2)], xgb.DMatrix(X, y), 5)
print(type(booster.predict(xgb.DMatrix(X))), type(booster.inplace_predict(X)))
parameters = {"objective": "binary:logistic"}
print(len(xgb.cv(parameters, xgb.DMatrix(X, y), 3, as_pandas=False)), parameters)
search = GridSearchCV(xgb.XGBRegressor(n_estimators=5), {"max_depth": [2, 3]}, cv=2, n_jobs=2).fit(X, y)
print(search.best_estimator_.device)

print(xgb.XGBClassifier(n_estimators=2, device="cpu").fit(X, y).predict(X[:4]))
print(xgb.XGBRanker(n_estimators=2, tree_method="exact").fit(X, y, qid=np.zeros(len(y))).device)
try:
    xgb.XGBClassifier().fit(X, y + 1)
except ValueError as error:
    print(error)

with open("models.pickle", "wb") as file:
    pickle.dump((model, booster), file)
