"""SHAP values beside the shap package, on one thread, in processor time.

Each explains eight targets for the 155 rows of the simulated study, against 100 of them. Our times
are those of the whole command, with loading the model.
Usage: tests/bench/with-peers explaining.py
"""
import pathlib
import tempfile
import time
from statistics import median
from typing import Any

import numpy as np
import shap
import torch
from sklearn.ensemble import RandomForestRegressor

from common import ROOT, amsurrogate, cpu_seconds
from network import CATEGORIES, COLUMNS, NUMBERS, Network, inputs
from peers import Task

BACKGROUND, TRAINING_ROWS, REPEATS = 100, 124, 3
DATA = ROOT / "examples" / "cfrc_155.csv"


def our_seconds(kind: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        training, model = pathlib.Path(folder) / "training.csv", pathlib.Path(folder) / "model.json"
        training.write_text("\n".join(DATA.read_text().splitlines()[:1 + TRAINING_ROWS]))
        amsurrogate("fit", training, *(f"--{role}={names}" for role, names in COLUMNS.items()),
                    "--kind", kind, "--intervals=off", "--out", model)
        times = []
        for _ in range(REPEATS):
            start = cpu_seconds()
            amsurrogate("explain", model, DATA, "--background", BACKGROUND, "--threads", 1)
            times.append(cpu_seconds() - start)
    return median(times)


def exact_seconds(task: Task) -> float:
    """The network is not trained, since its weights do not change the work."""
    labels, numbers, _ = inputs(task.rows, task.rows)
    levels = [int(count) + 1 for count in labels.max(0).values]
    network = Network(levels, len(task.columns["targets"])).eval()

    def predict(x: Any) -> Any:
        rows = torch.from_numpy(x)
        codes = rows[:, :len(levels)].long()
        indicators = [torch.nn.functional.one_hot(codes[:, j], n) for j, n in enumerate(levels)]
        with torch.inference_mode():
            return network(codes, rows[:, len(levels):].float(),
                           torch.cat(indicators, 1).float()).numpy()

    x = torch.cat([labels.double(), numbers.double()], 1).numpy()
    explainer = shap.ExactExplainer(predict, x[:BACKGROUND])
    explainer(x[:2], silent=True)  # compiles its helpers
    start = time.process_time()
    explainer(x, silent=True)
    return time.process_time() - start


def tree_seconds(task: Task) -> float:
    train = np.arange(len(task.rows)) < TRAINING_ROWS
    x, seconds = task.inputs("unit", train), 0.0
    for y in map(task.column, task.columns["targets"]):
        forest = RandomForestRegressor(200, max_depth=10, random_state=0).fit(x[train], y[train])
        start = time.process_time()
        shap.TreeExplainer(forest, x[:BACKGROUND]).shap_values(x, check_additivity=False)
        seconds += time.process_time() - start
    return seconds


def main() -> None:
    torch.set_num_threads(1)
    factors = CATEGORIES + NUMBERS
    task = Task(DATA, {"factors": factors})
    task.columns["targets"] = [name for name in task.rows[0] if name not in factors]
    print(f"{'kind':10}{'ms':>8}{'shap ' + shap.__version__:>14}{'times faster':>14}")
    for kind, peer in [("se_wdnn", exact_seconds), ("forest", tree_seconds)]:
        ours, theirs = our_seconds(kind), peer(task)
        print(f"{kind:10}{1e3 * ours:8.1f}{1e3 * theirs:14.0f}{theirs / ours:14.1f}", flush=True)


if __name__ == "__main__":
    main()
