"""A sweep spread over a Dask cluster: scores kinds of model, then predicts a large grid.

    python3 examples/dask_sweep.py [SCHEDULER_ADDRESS]

Without an address, it starts a cluster of two processes on this machine. Every worker needs the
package. The data is a simulated study of continuous-fibre specimens.
"""
from __future__ import annotations

import itertools
import sys
from pathlib import Path
from typing import Any

import numpy as np
from distributed import Client

import amsurrogate as ams

HERE = Path(__file__).parent
TARGET = "uts_mpa"
# The cluster supplies the parallelism, so each task keeps to one thread.
COMMON: dict[str, Any] = {"factors": "plastic:rings", "targets": TARGET, "threads": 1}
RECIPES: list[dict[str, Any]] = [
    {"kind": "ridge"},
    *({"kind": "gbr", "depth": depth, "trees": 100} for depth in (2, 3, 4)),
]


def score(recipe: dict[str, Any], data: ams.Table) -> ams.Result:
    options = dict(recipe)
    return ams.compare(data, kinds=options.pop("kind"), intervals=False, **options, **COMMON)


def fit(recipe: dict[str, Any], data: ams.Table) -> ams.Model:
    return ams.fit(data, **recipe, **COMMON)


def strongest(settings: list[tuple[Any, ...]], model: ams.Model) -> tuple[float, tuple[Any, ...]]:
    strengths = model.evaluate(settings, threads=1)[:, 0]
    return float(strengths.max()), settings[int(strengths.argmax())]


def every_setting(factors: tuple[str, ...]) -> list[tuple[Any, ...]]:
    space = ams.read(HERE / "cfrc_space.csv")
    levels = [[x for x in space[name].tolist() if x is not None and x == x] for name in factors]
    return list(itertools.product(*levels))


def sweep(client: Any) -> None:
    data = ams.read(HERE / "cfrc_155.csv")  # sent to the workers, which need not see the file
    results = client.gather([client.submit(score, recipe, data) for recipe in RECIPES])
    errors = [result["scores"]["rmse"][0] for result in results]
    for recipe, error in zip(RECIPES, errors):
        print(f"RMSE {error:.4f} MPa: {recipe}")

    model = client.submit(fit, RECIPES[int(np.argmin(errors))], data).result()
    grid = every_setting(model.factors)
    parts = [client.submit(strongest, grid[first::8], model) for first in range(8)]
    strength, setting = max(client.gather(parts))
    print(f"Strongest of {len(grid)} settings, at {strength:.4f} MPa:")
    print(dict(zip(model.factors, setting)))


def connect() -> Any:
    client: Any = Client
    if len(sys.argv) > 1:
        return client(sys.argv[1])
    return client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)


if __name__ == "__main__":
    with connect() as connection:
        sweep(connection)
