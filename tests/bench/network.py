"""SE-WDNN beside the same network in PyTorch, on the simulated study, on one thread.

Both train on its first 124 rows with five seeds, and are tested on the other 31.
Usage: tests/bench/with-peers network.py
"""
import itertools
import pathlib
import subprocess
import tempfile
import time
from statistics import fmean, median
from typing import Any, NamedTuple

import torch
from torch import nn

from common import BUILD, ROOT, amsurrogate, read_rows

TRAINING_ROWS, SEEDS, EPOCHS, BATCH, EMBEDDING = 124, 5, 125, 16, 4
CATEGORIES = ["plastic", "fiber", "infill"]
NUMBERS = ["fill_density_pct", "fiber_layers", "fiber_angle_deg", "rings"]
COLUMNS = {"factors": "plastic:rings", "targets": "toughness_mpa:cost_usd"}

Rows = list[dict[str, str]]


class Run(NamedTuple):
    mape_pct: float
    fit: float
    one_row: float
    all_rows: float


class Network(nn.Module):  # type: ignore[misc]
    def __init__(self, levels: list[int], targets: int) -> None:
        super().__init__()
        self.levels = levels
        self.embeddings = nn.ModuleList(nn.Embedding(count, EMBEDDING) for count in levels)
        self.deep = nn.Sequential(
            nn.Linear(EMBEDDING * len(levels) + len(NUMBERS), 128), nn.ReLU(), nn.BatchNorm1d(128),
            nn.Dropout(0.1), nn.Linear(128, 64), nn.ReLU(), nn.Dropout(0.1))
        self.gate = nn.Sequential(nn.Linear(64, 16), nn.ReLU(), nn.Linear(16, 64), nn.Sigmoid())
        self.wide = nn.Linear(sum(levels), targets)
        self.output = nn.Linear(64 + targets, targets)

    def forward(self, labels: Any, numbers: Any, indicators: Any) -> Any:
        embedded = [table(labels[:, j]) for j, table in enumerate(self.embeddings)]
        deep = self.deep(torch.cat([*embedded, numbers], 1))
        return self.output(torch.cat([deep * self.gate(deep), self.wide(indicators)], 1))


def matrix(rows: Rows, names: list[str]) -> Any:
    return torch.tensor([[float(row[name]) for name in names] for row in rows])


def inputs(rows: Rows, training: Rows) -> list[Any]:
    levels = [sorted({row[name] for row in training}) for name in CATEGORIES]
    labels = torch.tensor([[known.index(row[name]) for name, known in zip(CATEGORIES, levels)]
                           for row in rows])
    indicators = [nn.functional.one_hot(labels[:, j], len(known)) for j, known in enumerate(levels)]
    seen = matrix(training, NUMBERS)
    numbers = (matrix(rows, NUMBERS) - seen.mean(0)) / seen.std(0)
    return [labels, numbers, torch.cat(indicators, 1).float()]


def seconds_to_predict(network: Network, x: list[Any], repeats: int) -> float:
    start = time.thread_time()
    for _ in range(repeats):
        network(*x)
    return (time.thread_time() - start) / repeats


def run_pytorch(training: Rows, test: Rows, grid: Rows, seed: int) -> Run:
    torch.manual_seed(seed)
    targets = list(training[0])[len(CATEGORIES + NUMBERS):]
    x, y = inputs(training, training), matrix(training, targets)
    center, spread = y.mean(0), y.std(0)
    network = Network([int(count) + 1 for count in x[0].max(0).values], len(targets))
    optimizer = torch.optim.NAdam(network.parameters(), lr=0.01)
    start = time.thread_time()
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(y)).split(BATCH):
            optimizer.zero_grad()
            predicted = center + spread * network(*(part[batch] for part in x))
            (predicted / y[batch] - 1).abs().mean().backward()
            optimizer.step()
    fit = time.thread_time() - start
    network.eval()
    with torch.inference_mode():
        predicted = center + spread * network(*inputs(test, training))
        return Run(100 * float((predicted / matrix(test, targets) - 1).abs().mean()), fit,
                   seconds_to_predict(network, inputs(grid[:1], training), 500),
                   seconds_to_predict(network, inputs(grid, training), 5))


def run_ours(folder: pathlib.Path, test: Rows, seed: int, averaging: float) -> Run:
    options: dict[str, Any] = {"intervals": "off", "seed": seed, "averaging": averaging}
    flags = [f"--{name}={value}" for name, value in {**COLUMNS, **options}.items()]
    amsurrogate("fit", folder / "training.csv", "--kind=se_wdnn", "--out", folder / "model", *flags)
    predicted = amsurrogate("predict", folder / "model", folder / "test.csv")
    errors = [abs(float(ours[name]) / float(row[name]) - 1) for ours, row in zip(predicted, test)
              for name in row if name not in CATEGORIES + NUMBERS]
    times = subprocess.check_output(
        [BUILD / "tests" / "time_model", folder / "training.csv", folder / "grid.csv",
         as_text(COLUMNS), "se_wdnn", as_text(options)])
    return Run(100 * fmean(errors), *map(float, times.split()))


def as_text(options: dict[str, Any]) -> str:
    return " ".join(f"{name}={value}" for name, value in options.items())


def write(path: pathlib.Path, rows: Rows) -> None:
    path.write_text("\n".join(map(",".join, [rows[0].keys(), *(row.values() for row in rows)])))


def summarise(name: str, runs: list[Run]) -> Run:
    mape, fit, one_row, all_rows = zip(*runs)
    typical = Run(fmean(mape), median(fit), median(one_row), median(all_rows))
    print(f"{name:24}{typical.mape_pct:8.2f}{1e3 * typical.fit:10.1f}"
          f"{1e6 * typical.one_row:12.2f}{1e3 * typical.all_rows:14.2f}")
    return typical


def report_limit(ours: Run, grid_rows: int) -> None:
    """Counts the matrix products alone. Training does three for each one of predicting."""
    layers = [part for part in Network([2, 3, 4], 8).modules() if isinstance(part, nn.Linear)]
    per_row = sum(2 * layer.weight.numel() for layer in layers)
    square = torch.rand(512, 512)
    start = time.thread_time()
    for _ in range(100):
        square @ square
    limit = 100 * 2 * 512 ** 3 / (time.thread_time() - start)
    rates = {"fit": 3 * per_row * TRAINING_ROWS * EPOCHS / ours.fit,
             "all rows": per_row * grid_rows / ours.all_rows, "a large product in PyTorch": limit}
    print("GFLOP/s:", "; ".join(f"{name} {rate / 1e9:.0f}" for name, rate in rates.items()))


def main() -> None:
    torch.set_num_threads(1)
    rows = read_rows((ROOT / "examples" / "cfrc_155.csv").read_text())
    training, test = rows[:TRAINING_ROWS], rows[TRAINING_ROWS:]
    levels = [sorted({row[name] for row in rows}) for name in CATEGORIES + NUMBERS]
    grid = [dict(zip(CATEGORIES + NUMBERS, values)) for values in itertools.product(*levels)]
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        for part, part_rows in {"training": training, "test": test, "grid": grid}.items():
            write(folder / f"{part}.csv", part_rows)
        runs = [(run_pytorch(training, test, grid, seed), run_ours(folder, test, seed, 0.25),
                 run_ours(folder, test, seed, 0)) for seed in range(SEEDS)]
    print(f"{'':24}{'MAPE %':>8}{'fit ms':>10}{'1 row us':>12}{'4320 rows ms':>14}")
    names = [f"PyTorch {torch.__version__}", "se_wdnn", "se_wdnn, no averaging"]
    peer, ours, _ = (summarise(name, list(group)) for name, group in zip(names, zip(*runs)))
    print(f"{'times faster':32}{peer.fit / ours.fit:10.1f}{peer.one_row / ours.one_row:12.1f}"
          f"{peer.all_rows / ours.all_rows:14.1f}")
    report_limit(ours, len(grid))


if __name__ == "__main__":
    main()
