"""A grid search on made-up data. Each command shows what it would rent, and asks first.

The whole script on one rented GPU:

    accelrun skyward --provider runpod --accelerator L4 search.py

The script here, and the fits of the search on two nodes:

    accelrun skyward --provider runpod --accelerator L4 --fan-out --nodes 2 search.py
"""

from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

features, labels = make_classification(5_000, 20, random_state=0)
# With --fan-out, `n_jobs` sends the fits to the nodes. A refit would run on this machine.
search = GridSearchCV(SVC(), {"C": [0.1, 1, 10], "gamma": [0.01, 0.1]}, cv=3, n_jobs=-1, refit=False)
search.fit(features, labels)
print(f"best: {search.best_params_}, accuracy {search.best_score_:.3f}")
