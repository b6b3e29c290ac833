"""Fit on the GPU, and save: accelrun train.py model.pkl"""

import pickle
import sys

from sklearn.datasets import load_digits
from sklearn.ensemble import RandomForestClassifier

pixels, digit = load_digits(return_X_y=True)
forest = RandomForestClassifier(100, random_state=0).fit(pixels[300:], digit[300:])
print(f"accuracy {forest.score(pixels[:300], digit[:300]):.3f}")
with open(sys.argv[1], "wb") as file:
    pickle.dump(forest, file)
