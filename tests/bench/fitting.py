"""Times the trees and the Gaussian process beside their peers, on one thread, in processor time.

Each fits all eight targets on the first 124 rows of the simulated study, and is tested on the rest.
Usage: tests/bench/with-peers fitting.py
"""
import pathlib
import subprocess
import tempfile
import time
import warnings
from statistics import fmean, median

import numpy as np
from lightgbm import LGBMRegressor
from sklearn import ensemble
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

from common import BUILD, ROOT, amsurrogate, read_rows
from peers import Case, Regressor, Task, catboost, xgboost

TRAINING_ROWS, FACTORS, INPUTS, REPEATS = 124, 7, 13, 3


def lightgbm() -> Regressor:
    return LGBMRegressor(n_estimators=100, max_depth=5, learning_rate=0.05, min_child_samples=3,
                         n_jobs=1, verbose=-1)


def gaussian_process() -> Regressor:
    matern = kernels.ConstantKernel() * kernels.Matern(np.ones(INPUTS), nu=2.5)
    return GaussianProcessRegressor(matern + kernels.WhiteKernel(0.05))


CASES = [
    ("scikit-learn", Case("gp", gaussian_process)),
    ("scikit-learn", Case("forest", lambda: ensemble.RandomForestRegressor(200, max_depth=10))),
    ("scikit-learn", Case("gbr", ensemble.GradientBoostingRegressor)),
    ("LightGBM", Case("xgb", lightgbm)),
    ("XGBoost", Case("xgb", lambda: xgboost("reg:squarederror"))),
    ("CatBoost", Case("ordered_boost", lambda: catboost("Plain"))),
    ("CatBoost, ordered", Case("ordered_boost", lambda: catboost("Ordered"))),
]


def run_ours(task: Task, training: pathlib.Path, case: Case) -> tuple[float, float]:
    """The seconds to fit, and the test MAPE."""
    kind, *options = [*case.words.split(), "intervals=off"]
    columns = [f"{role}={','.join(names)}" for role, names in task.columns.items()]
    timing = [str(BUILD / "tests" / "time_model"), str(training), str(training), " ".join(columns),
              kind, " ".join(options)]
    seconds = median(float(subprocess.check_output(timing).split()[0]) for _ in range(REPEATS))
    model = training.with_name("model.json")
    amsurrogate("fit", training, *(f"--{option}" for option in columns + options), "--kind", kind,
                "--out", model)
    tested = list(zip(amsurrogate("predict", model, task.path), task.rows))[TRAINING_ROWS:]
    return seconds, 100 * fmean(abs(float(ours[name]) / float(row[name]) - 1)
                                for ours, row in tested for name in task.columns["targets"])


def run_peer_once(task: Task, case: Case) -> tuple[float, float]:
    train = np.arange(len(task.rows)) < TRAINING_ROWS
    x = task.inputs(case.inputs, train)
    seconds, errors = 0.0, []
    for y in map(task.column, task.columns["targets"]):
        mean, sd = y[train].mean(), y[train].std()
        start = time.process_time()
        peer = case.fitted(x[train], (y[train] - mean) / sd)
        seconds += time.process_time() - start
        errors.append(np.abs((mean + sd * peer.predict(x[~train])) / y[~train] - 1).mean())
    return seconds, 100 * fmean(errors)


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)  # an unused factor's length has no end
    path = ROOT / "examples" / "cfrc_155.csv"
    names = list(read_rows(path.read_text())[0])
    task = Task(path, {"factors": names[:FACTORS], "targets": names[FACTORS:]})
    print(f"{'kind':16}{'ms':>8}{'MAPE':>7}  {'peer':26}{'ms':>8}{'MAPE':>7}{'times faster':>14}")
    with tempfile.TemporaryDirectory() as folder:
        training = pathlib.Path(folder) / "training.csv"
        training.write_text("\n".join(path.read_text().splitlines()[:1 + TRAINING_ROWS]))
        for peer, case in CASES:
            ours, our_mape = run_ours(task, training, case)
            theirs, their_mape = sorted(run_peer_once(task, case)
                                        for _ in range(REPEATS))[REPEATS // 2]
            kind = case.words.split()[0]
            print(f"{kind:16}{1e3 * ours:8.1f}{our_mape:7.2f}  {peer:26}{1e3 * theirs:8.0f}"
                  f"{their_mape:7.2f}{theirs / ours:14.1f}", flush=True)


if __name__ == "__main__":
    main()
