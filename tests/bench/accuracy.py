"""Scores a kind on the accuracy tasks, against the best peer for each target.

It scores those of further_tasks.py too, once that has run.
Usage: AMS_TEST_DATA=FOLDER python3 tests/bench/accuracy.py [KIND [--option value]...]
"""
import json
import math
import pathlib
import sys
from statistics import fmean, geometric_mean

from common import FURTHER_TASKS, amsurrogate, public_data, read_rows

Rows = list[dict[str, str]]


def left_out_predictions(path: pathlib.Path, task: dict[str, list[str]], words: list[str]) -> Rows:
    """Each of the task's two fixed splits is run as a column of batches."""
    rows = []
    for split in ("fold1", "fold2"):
        rows += amsurrogate("compare", path, "--factors", ",".join(task["factors"]),
                            "--targets", ",".join(task["targets"]), "--scheme", "batch",
                            "--batch-column", split, "--table", "out_of_fold", "--kinds", *words)
    return rows


def rmse(rows: Rows) -> float:
    return math.sqrt(fmean((float(r["measured"]) - float(r["predicted"])) ** 2 for r in rows))


def covered(rows: Rows) -> list[bool]:
    return [float(r["lo"]) <= float(r["measured"]) <= float(r["hi"]) for r in rows if r["lo"]]


def percent(inside: list[bool]) -> str:
    return f"{100 * fmean(inside):.1f}%" if inside else "-"


def best_peers(folder: pathlib.Path) -> dict[tuple[str, str], float]:
    return {(row.pop("task"), row.pop("target")): min(float(row[k]) for k in row if k != "sd")
            for row in read_rows((folder / "peers.csv").read_text())}


def score_tasks(folder: pathlib.Path) -> None:
    peers = best_peers(folder)
    task_scores: list[float] = []
    inside: list[bool] = []
    print(f"{'task':18}{'score':>7}{'covered':>9}  targets")
    for name, task in json.loads((folder / "tasks.json").read_text()).items():
        rows = left_out_predictions(folder / f"{name}.csv", task, sys.argv[1:] or ["auto"])
        ratios = [rmse([row for row in rows if row["target"] == target]) / peers[name, target]
                  for target in task["targets"]]
        task_scores.append(geometric_mean(ratios))
        inside += covered(rows)
        print(f"{name:18}{task_scores[-1]:7.3f}{percent(covered(rows)):>9} ",
              " ".join(f"{ratio:.2f}" for ratio in ratios))
    print(f"{'all':18}{geometric_mean(task_scores):7.3f}{percent(inside):>9}")


def main() -> None:
    score_tasks(public_data() / "bench" / "accuracy")
    if (FURTHER_TASKS / "tasks.json").exists():
        score_tasks(FURTHER_TASKS)


if __name__ == "__main__":
    main()
