"""cuML's own API, with the data kept on the GPU: a forest, fast inference, and SHAP values.

accelrun installs what this imports. It needs a GPU, and its calls are not counted.
"""

import cudf
import cupy as cp
from cuml.datasets import make_regression
from cuml.ensemble import RandomForestRegressor
from cuml.explainer import TreeExplainer

rows, target = make_regression(100_000, 12, n_informative=3, random_state=0)
table = cudf.DataFrame(rows, columns=[f"x{number}" for number in range(12)])
target = target.ravel()

forest = RandomForestRegressor(n_estimators=50, max_depth=10, random_state=0).fit(table, target)

# The engine that `predict` uses, which can also load XGBoost's and LightGBM's forests.
engine = forest.as_nvforest() if hasattr(forest, "as_nvforest") else forest.as_fil()
predicted = cp.asarray(engine.predict(rows)).ravel()
print(f"R² {1 - float(((predicted - target) ** 2).mean() / target.var()):.2f}")

shap_values = cp.asarray(TreeExplainer(model=forest).shap_values(rows[:1_000]))
weight = cudf.Series(cp.abs(shap_values).mean(axis=0), index=table.columns)
print("the features that matter:", sorted(weight.nlargest(3).index.to_pandas()))
