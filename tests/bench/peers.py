"""Sets each kind beside its namesake, with equal settings, on the accuracy tasks.

Usage: AMS_TEST_DATA=FOLDER tests/bench/with-peers peers.py [KIND]...

The exit status is 1 if a kind misses its limit.
"""
import json
import pathlib
import sys
import tempfile
from dataclasses import dataclass
from statistics import geometric_mean
from typing import Any, Callable, Iterator

import numpy as np
from catboost import CatBoostRegressor
from sklearn import ensemble, linear_model, neighbors, svm
from xgboost import XGBRegressor

from accuracy import left_out_predictions, rmse
from common import amsurrogate, public_data, read_rows

Array = Any
Regressor = Any

# In standard deviations of the target. scikit-learn's SVR keeps its kernel in single precision.
MOST_DIFFERENCE = 1e-3
MOST_RATIO = 1.05


@dataclass
class Case:
    words: str  # our kind and its options
    peer: Callable[[], Regressor]
    inputs: str = "unit"  # or "standardised", or "labelled", which leaves categories as text

    def fitted(self, x: Array, y: Array) -> Regressor:
        labelled = [j for j, cell in enumerate(x[0]) if isinstance(cell, str)]
        return self.peer().fit(x, y, **({"cat_features": labelled} if labelled else {}))


SAME_NUMBERS = [
    Case("linear", lambda: linear_model.LinearRegression(tol=1e-11), "standardised"),
    Case("ridge --alpha 2", lambda: linear_model.Ridge(2), "standardised"),
    Case("lasso --alpha 0.02",
         lambda: linear_model.Lasso(0.02, tol=1e-12, max_iter=10**6), "standardised"),
    Case("knn", neighbors.KNeighborsRegressor),
    Case("knn --weighting distance",
         lambda: neighbors.KNeighborsRegressor(weights="distance", algorithm="kd_tree")),
    Case("svr --tolerance 1e-7", lambda: svm.SVR(tol=1e-7)),
    Case("svr --tolerance 1e-7 --kernel linear", lambda: svm.SVR(tol=1e-7, kernel="linear")),
    Case("svr --tolerance 1e-7 --kernel polynomial",
         lambda: svm.SVR(tol=1e-7, kernel="poly", coef0=1)),
]

# Equal cuts are drawn at random, and may part unseen rows differently.
SAME_ON_TRAINING_ROWS = [Case("gbr", lambda: ensemble.GradientBoostingRegressor(random_state=0))]


def catboost(boosting: str) -> Regressor:
    return CatBoostRegressor(iterations=1200, depth=4, learning_rate=0.05, boosting_type=boosting,
                             thread_count=1, verbose=False, allow_writing_files=False)


def adaboost(loss: str, rate: float) -> Regressor:
    return ensemble.AdaBoostRegressor(n_estimators=100, learning_rate=rate, loss=loss,
                                      random_state=0)


def xgboost(objective: str) -> Regressor:
    return XGBRegressor(n_estimators=100, max_depth=5, learning_rate=0.05, subsample=0.5,
                        objective=objective, base_score=0, n_jobs=1)


SAME_SCORE = [
    Case("forest", lambda: ensemble.RandomForestRegressor(200, max_depth=10, random_state=0)),
    Case("extra_trees", lambda: ensemble.ExtraTreesRegressor(200, random_state=0)),
    Case("gbr", lambda: ensemble.GradientBoostingRegressor(random_state=0)),
    Case("xgb", lambda: xgboost("reg:squarederror")),
    Case("xgb --loss huber", lambda: xgboost("reg:pseudohubererror")),
    Case("adaboost", lambda: adaboost("exponential", 0.01)),
    Case("adaboost --loss linear --learning-rate 1", lambda: adaboost("linear", 1)),
    Case("adaboost --loss square --learning-rate 1", lambda: adaboost("square", 1)),
    Case("ordered_boost --one-hot 2", lambda: catboost("Ordered"), "labelled"),
    Case("ordered_boost --one-hot 2 --boosting plain", lambda: catboost("Plain"), "labelled"),
]


class Task:
    def __init__(self, path: pathlib.Path, columns: dict[str, list[str]]) -> None:
        self.path = path
        self.columns = columns
        self.rows = read_rows(path.read_text())

    def column(self, name: str) -> Array:
        cells = np.array([row[name] for row in self.rows])
        try:
            return cells.astype(float)
        except ValueError:
            return cells.astype(object)

    def inputs(self, style: str, train: Array) -> Array:
        """As our wrapper gives them to a kind: scaled by the training rows."""
        parts = []
        for values in map(self.column, self.columns["factors"]):
            if values.dtype == object:
                parts += [values] if style == "labelled" else [
                    1.0 * (values == label) for label in np.unique(values)]
            else:
                spread = values[train].std() if style == "standardised" else np.ptp(values[train])
                parts.append((values - values[train].min()) / spread if spread else 0 * values)
        return np.column_stack(parts)

    def peer_predictions(self, case: Case, target: str, train: Array, test: Array) -> Array:
        x, y = self.inputs(case.inputs, train), self.column(target)
        mean, sd = y[train].mean(), y[train].std()
        peer = case.fitted(x[train], (y[train] - mean) / sd)
        predicted = mean + sd * peer.predict(x[test])
        if isinstance(peer, neighbors.KNeighborsRegressor):
            distances = peer.kneighbors(x[test], peer.n_neighbors + 1)[0]
            predicted[np.isclose(distances[:, -1], distances[:, -2])] = np.nan  # we share a tie
        return predicted

    def peer_left_out(self, case: Case, target: str) -> Array:
        """A prediction of each row, for each of the two splits."""
        predicted = np.zeros((2, len(self.rows)))
        for split, folds in enumerate(map(self.column, ("fold1", "fold2"))):
            for test in (folds == fold for fold in np.unique(folds)):
                predicted[split, test] = self.peer_predictions(case, target, ~test, test)
        return predicted

    def words(self, case: Case) -> list[str]:
        """Our kind and options. The peers know no bounds, so ours are lifted."""
        free = "; ".join(f"{target} free" for target in self.columns["targets"])
        return [*case.words.split(), "--bounds", free]

    def left_out(self, case: Case) -> Iterator[tuple[str, list[dict[str, str]], Array]]:
        """For each target, our rows and the peer's predictions of them, over both splits."""
        ours = left_out_predictions(self.path, self.columns, self.words(case))
        for target in self.columns["targets"]:
            theirs = self.peer_left_out(case, target)
            rows = [row for row in ours if row["target"] == target]
            yield target, rows, np.array([theirs[k // len(self.rows), int(row["row"]) - 1]
                                          for k, row in enumerate(rows)])

    def difference(self, target: str, ours: list[str], theirs: Array) -> float:
        gaps = np.abs(np.array(ours, dtype=float) - theirs)[~np.isnan(theirs)]
        return float(gaps.max(initial=0) / self.column(target).std())


def left_out_difference(task: Task, case: Case) -> float:
    return max(task.difference(target, [row["predicted"] for row in rows], theirs)
               for target, rows, theirs in task.left_out(case))


def training_difference(task: Task, case: Case) -> float:
    with tempfile.TemporaryDirectory() as folder:
        model = pathlib.Path(folder) / "model.json"
        amsurrogate("fit", task.path, "--factors", ",".join(task.columns["factors"]), "--targets",
                    ",".join(task.columns["targets"]), "--out", model, "--kind",
                    *task.words(case))
        rows = amsurrogate("predict", model, task.path)
    every = np.ones(len(rows), dtype=bool)
    return max(task.difference(target, [row[target] for row in rows],
                               task.peer_predictions(case, target, every, every))
               for target in task.columns["targets"])


def error_ratio(task: Task, case: Case) -> float:
    return geometric_mean(
        rmse(rows) / rmse([{**row, "predicted": value} for row, value in zip(rows, theirs)])
        for _, rows, theirs in task.left_out(case))


def report(title: str, cases: list[Case], measure: Callable[[Task, Case], float],
           combine: Callable[[list[float]], float], limit: float, tasks: list[Task]) -> bool:
    print(f"{title}: overall (limit {limit}), then for each task")
    passed = True
    for case in cases:
        if not sys.argv[1:] or case.words.split()[0] in sys.argv[1:]:
            figures = [measure(task, case) for task in tasks]
            passed &= combine(figures) <= limit
            print(f"  {case.words:42}{combine(figures):9.3g} ",
                  " ".join(f"{figure:.3g}" for figure in figures), flush=True)
    return passed


def main() -> None:
    folder = public_data() / "bench" / "accuracy"
    tasks = [Task(folder / f"{name}.csv", columns)
             for name, columns in json.loads((folder / "tasks.json").read_text()).items()]
    print("Tasks:", " ".join(task.path.stem for task in tasks))
    passed = [report("Largest difference on rows left out", SAME_NUMBERS, left_out_difference,
                     max, MOST_DIFFERENCE, tasks),
              report("Largest difference on training rows", SAME_ON_TRAINING_ROWS,
                     training_difference, max, MOST_DIFFERENCE, tasks),
              report("Our RMSE over the peer's", SAME_SCORE, error_ratio, geometric_mean,
                     MOST_RATIO, tasks)]
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
