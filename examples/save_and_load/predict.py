"""Load it where there is only scikit-learn: python predict.py model.pkl"""

import pickle
import sys

from sklearn.datasets import load_digits

pixels, digit = load_digits(return_X_y=True)
with open(sys.argv[1], "rb") as file:
    forest = pickle.load(file)
print(f"accuracy {forest.score(pixels[:300], digit[:300]):.3f}")
print("cuML was loaded:", "cuml" in sys.modules)
