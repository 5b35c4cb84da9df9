"""Makes further accuracy tasks from public metal-printing data, and scores the peers on them.

Their factors are skewed and clustered, as data gathered from many sources is. The folder that it
writes is laid out like that of the main tasks, and holds other people's data: do not commit it.
Usage: AMS_TEST_DATA=FOLDER tests/bench/with-peers further_tasks.py
"""
import json
import warnings
from typing import Any, Iterator

import numpy as np
import pandas as pd
import torch
from botorch.fit import fit_gpytorch_mll
from botorch.models import SingleTaskGP
from catboost import CatBoostRegressor
from gpytorch.mlls import ExactMarginalLogLikelihood
from sklearn import ensemble, linear_model, model_selection, pipeline, preprocessing, svm
from xgboost import XGBRegressor

from common import FURTHER_TASKS, public_data
from peers import Array, Case, Task

Frame = Any
MOST_ROWS, FOLDS = 150, 5
PENALTIES = np.logspace(-3, 3, 13)


class BotorchProcess:
    def fit(self, x: Array, y: Array) -> "BotorchProcess":
        self.model = SingleTaskGP(torch.tensor(x), torch.tensor(y)[:, None])
        fit_gpytorch_mll(ExactMarginalLogLikelihood(self.model.likelihood, self.model))
        return self

    def predict(self, x: Array) -> Array:
        return self.model.posterior(torch.tensor(x)).mean.detach().numpy()[:, 0]


PEERS = [
    Case("ridge", lambda: linear_model.RidgeCV(PENALTIES), "standardised"),
    Case("quadratic_ridge", lambda: pipeline.make_pipeline(
        preprocessing.PolynomialFeatures(2), linear_model.RidgeCV(PENALTIES))),
    Case("svr_tuned", lambda: model_selection.GridSearchCV(
        svm.SVR(), {"C": [1, 10, 100], "gamma": [0.01, 0.1, 1], "epsilon": [0.05, 0.2]},
        scoring="neg_mean_squared_error", cv=model_selection.KFold(shuffle=True, random_state=0)),
        "standardised"),
    Case("random_forest", lambda: ensemble.RandomForestRegressor(200, random_state=0)),
    Case("extra_trees", lambda: ensemble.ExtraTreesRegressor(200, random_state=0)),
    Case("xgboost", lambda: XGBRegressor(n_estimators=300, max_depth=3, learning_rate=0.05,
                                         subsample=0.8, n_jobs=1)),
    Case("catboost", lambda: CatBoostRegressor(depth=4, thread_count=1, verbose=False,
                                               allow_writing_files=False)),
    Case("botorch_gp", BotorchProcess),
]


def sources() -> Iterator[tuple[str, Frame, list[int], list[int]]]:
    """A name, the rows, and the positions of the factors and of the targets."""
    real = public_data() / "data" / "real"
    density = pd.read_excel(real / "lpbf-density" / "dataset.xlsx")
    yield "density_all", density, list(range(1, 12)), [12]
    for material, rows in density.groupby("Material"):
        yield f"density_{material}", rows, list(range(2, 12)), [12]
    clads = pd.read_csv(real / "ded-clad" / "AM_MasterData.csv", encoding="latin1")
    yield "clad_shape", clads, [1, 2, 4, 5, 6], [9, 10]
    alloy = pd.read_csv(real / "lpbf-alsi10mg" / "LPBF AlSi10Mg datasheet.csv", header=None,
                        skiprows=3, encoding="latin1").apply(pd.to_numeric, errors="coerce")
    yield "alsi_as_built", alloy, [29, 30, 31, 32], [20, 21, 22]
    yield "alsi_treated", alloy.fillna({3: 0, 4: 0}), [1, 2, 3, 4], [7, 8, 9]


def make_task(name: str, source: Frame, factors: list[int], targets: list[int]) -> Task:
    random = np.random.default_rng(0)
    columns = {"factors": [f"x{j}" for j in factors], "targets": [f"y{t}" for t in targets]}
    rows = source.iloc[:, factors + targets].dropna()
    rows = rows.set_axis(columns["factors"] + columns["targets"], axis=1)
    rows = rows.sample(min(len(rows), MOST_ROWS), random_state=random)
    columns["factors"] = [factor for factor in columns["factors"] if rows[factor].nunique() > 1]
    settings = rows.groupby(columns["factors"]).ngroup().to_numpy()
    for split in ("fold1", "fold2"):
        rows[split] = random.permutation(settings.max() + 1)[settings] % FOLDS
    rows.to_csv(FURTHER_TASKS / f"{name}.csv", index=False)
    return Task(FURTHER_TASKS / f"{name}.csv", columns)


def peer_rmse(task: Task, case: Case, target: str) -> float:
    errors = task.peer_left_out(case, target) - task.column(target)
    return float(np.sqrt(np.mean(errors ** 2)))


def main() -> None:
    warnings.simplefilter("ignore")  # BoTorch remarks on every constant input
    FURTHER_TASKS.mkdir(exist_ok=True)
    tasks = {source[0]: make_task(*source) for source in sources()}
    errors = [[name, target, *(peer_rmse(task, case, target) for case in PEERS)]
              for name, task in tasks.items() for target in task.columns["targets"]]
    header = ["task", "target", *(case.words for case in PEERS)]
    pd.DataFrame(errors, columns=header).to_csv(FURTHER_TASKS / "peers.csv", index=False)
    columns = {name: task.columns for name, task in tasks.items()}
    (FURTHER_TASKS / "tasks.json").write_text(json.dumps(columns))


if __name__ == "__main__":
    main()
