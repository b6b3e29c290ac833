"""Times the engines that could train a LightGBM model, each in a process of its own.

usage: python lightgbm_engines.py cpu|opencl|cuda|xgboost ROWS...

`cuda` needs a CUDA build of LightGBM, such as conda-forge's.
"""

import os
import sys
import time
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

TREES, LEAVES, COLUMNS, HELD_OUT = 100, 63, 20, 50_000
DEVICES: dict[str, dict[str, object]] = {
    "cpu": {},
    "opencl": {"device_type": "gpu", "gpu_use_dp": True},
    "cuda": {"device_type": "cuda"},
}


def new_model(engine: str, trees: int) -> Any:
    if engine == "xgboost":
        import xgboost

        as_lightgbm = {"grow_policy": "lossguide", "max_depth": 0, "reg_lambda": 0, "min_child_weight": 1e-3}
        return xgboost.XGBClassifier(
            n_estimators=trees, max_leaves=LEAVES, learning_rate=0.1, device="cuda", **as_lightgbm
        )
    import lightgbm

    return lightgbm.LGBMClassifier(n_estimators=trees, num_leaves=LEAVES, verbose=-1, **DEVICES[engine])


def main(engine: str, *sizes: str) -> None:
    os.environ.setdefault("OCL_ICD_FILENAMES", "libnvidia-opencl.so.1")
    for rows in map(int, sizes):
        random = np.random.default_rng(0)
        data = random.standard_normal((rows + HELD_OUT, COLUMNS))
        signal = data[:, 0] * data[:, 1] + np.sin(2 * data[:, 2]) + data[:, 3:12].sum(axis=1) / 4
        target = signal + random.logistic(size=len(data)) > 0
        # The first fit starts the GPU, and may compile kernels.
        new_model(engine, 2).fit(data[:5000], target[:5000])
        began = time.perf_counter()
        model = new_model(engine, TREES).fit(data[:rows], target[:rows])
        seconds = time.perf_counter() - began
        score = roc_auc_score(target[rows:], model.predict_proba(data[rows:])[:, 1])
        print(f"{engine:8} {rows:9} rows {seconds:6.2f} s  AUC {score:.4f}", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in (*DEVICES, "xgboost"):
        sys.exit(__doc__)
    main(*sys.argv[1:])
