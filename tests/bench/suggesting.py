"""A batch of five for two goals from 4,320 candidates, beside BoTorch's qLogNEHVI, on one thread.

Both start from 30 rows of the simulated study. Our time is that of the whole command.
Usage: tests/bench/with-peers suggesting.py
"""
import itertools
import pathlib
import tempfile
import time

import numpy as np
import torch
from botorch.acquisition.multi_objective.logei import qLogNoisyExpectedHypervolumeImprovement
from botorch.fit import fit_gpytorch_mll
from botorch.models import SingleTaskGP
from botorch.optim import optimize_acqf_discrete
from gpytorch.mlls import ExactMarginalLogLikelihood

from common import ROOT, measure, read_rows
from network import CATEGORIES, NUMBERS, Rows, write
from peers import Task

TESTED, BATCH = 30, 5
FACTORS = CATEGORIES + NUMBERS


def botorch_seconds(task: Task, tested: Rows) -> float:
    task.rows = tested + task.rows
    x = torch.tensor(task.inputs("unit", np.ones(len(task.rows), dtype=bool)))
    y = torch.tensor([[float(row["uts_mpa"]), -float(row["cost_usd"])] for row in tested]).double()
    start = time.process_time()
    model = SingleTaskGP(x[:TESTED], y)
    fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model))
    gain = qLogNoisyExpectedHypervolumeImprovement(model, y.min(0).values.tolist(), x[:TESTED],
                                                   prune_baseline=True)
    optimize_acqf_discrete(gain, BATCH, x[TESTED:], max_batch_size=256)
    return time.process_time() - start


def main() -> None:
    torch.set_num_threads(1)
    rows = read_rows((ROOT / "examples" / "cfrc_155.csv").read_text())
    levels = [sorted({row[name] for row in rows}) for name in FACTORS]
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        write(folder / "data.csv", rows[:TESTED])
        write(folder / "grid.csv", [dict(zip(FACTORS, x)) for x in itertools.product(*levels)])
        ours = measure(folder, "suggest", "data.csv", "--factors", ",".join(FACTORS), "--targets",
                       "uts_mpa,cost_usd", "--goals", "max uts_mpa; min cost_usd", "--candidates",
                       "grid.csv", "--batch", BATCH, "--threads", 1).processor
        theirs = botorch_seconds(Task(folder / "grid.csv", {"factors": FACTORS}), rows[:TESTED])
    print(f"ours {ours:.2f} s, BoTorch {theirs:.1f} s: {theirs / ours:.0f} times faster")


if __name__ == "__main__":
    main()
