"""Times the tree kinds beside their peers, on one thread, in processor time.

Each fits all eight targets on the first 124 rows of the simulated study.
Usage: tests/bench/with-peers trees.py
"""
import pathlib
import subprocess
import tempfile
import time
from statistics import median
from typing import Callable

import numpy as np
from lightgbm import LGBMRegressor
from sklearn import ensemble

from common import BUILD, ROOT, read_rows
from peers import Case, Regressor, Task, catboost, xgboost

TRAINING_ROWS, FACTORS, REPEATS = 124, 7, 3


def lightgbm() -> Regressor:
    return LGBMRegressor(n_estimators=100, max_depth=5, learning_rate=0.05, min_child_samples=3,
                         n_jobs=1, verbose=-1)


CASES = [
    ("scikit-learn", Case("forest", lambda: ensemble.RandomForestRegressor(200, max_depth=10))),
    ("scikit-learn", Case("gbr", ensemble.GradientBoostingRegressor)),
    ("LightGBM", Case("xgb", lightgbm)),
    ("XGBoost", Case("xgb", lambda: xgboost("reg:squarederror"))),
    ("CatBoost, plain, one-hot", Case("ordered_boost", lambda: catboost("Plain"))),
    ("CatBoost, ordered", Case("ordered_boost", lambda: catboost("Ordered"), "labelled")),
]


def our_seconds(task: Task, case: Case) -> float:
    columns = " ".join(f"{role}={','.join(names)}" for role, names in task.columns.items())
    words = [BUILD / "tests" / "time_model", task.path, task.path, columns, case.words,
             "intervals=off"]
    return float(subprocess.check_output(list(map(str, words))).split()[0])


def peer_seconds(task: Task, case: Case) -> float:
    x = task.inputs(case.inputs, np.ones(len(task.rows), dtype=bool))
    targets = [task.column(name) for name in task.columns["targets"]]
    start = time.process_time()
    for y in targets:
        case.fitted(x, (y - y.mean()) / y.std())
    return time.process_time() - start


def typical(seconds: Callable[[Task, Case], float], task: Task, case: Case) -> float:
    return median(seconds(task, case) for _ in range(REPEATS))


def main() -> None:
    text = (ROOT / "examples" / "cfrc_155.csv").read_text()
    names = list(read_rows(text)[0])
    print(f"{'kind':16}{'ms':>8}  {'peer':26}{'ms':>8}{'times faster':>14}")
    with tempfile.TemporaryDirectory() as folder:
        path = pathlib.Path(folder) / "training.csv"
        path.write_text("\n".join(text.splitlines()[:1 + TRAINING_ROWS]))
        task = Task(path, {"factors": names[:FACTORS], "targets": names[FACTORS:]})
        for peer, case in CASES:
            ours, theirs = typical(our_seconds, task, case), typical(peer_seconds, task, case)
            print(f"{case.words:16}{1e3 * ours:8.1f}  {peer:26}{1e3 * theirs:8.0f}"
                  f"{theirs / ours:14.1f}", flush=True)


if __name__ == "__main__":
    main()
