"""Processor time and peak memory of each verb, as simulated data grows in rows and in factors.

Usage: python3 tests/bench/scale.py [ROWSxFACTORS]...
"""
import math
import pathlib
import random
import sys
import tempfile

from common import measure

SIZES = ["155x7", "1550x7", "15500x7", "100000x7", "155x70", "1550x70"]
LEVELS = 6
MOST_ROWS_SCORED = 20000  # scoring takes ten fits or more
GOAL = ["--goals", "max y"]


def write_study(folder: pathlib.Path, rows: int, factors: int) -> None:
    draw = random.Random(0)
    names = [f"x{j}" for j in range(factors)]
    lines = [",".join([*names, "y"])]
    for _ in range(rows):
        x = [draw.randrange(LEVELS) for _ in names]
        y = 50 + 4 * x[0] + x[1] * x[2] + 6 * math.sin(x[3]) + draw.gauss(0, 2)
        lines.append(",".join(map(str, [*x, round(y, 2)])))
    (folder / "data.csv").write_text("\n".join(lines))
    levels = ",".join([f"0..{LEVELS - 1} step 1"] * factors)
    (folder / "space.csv").write_text(f"{','.join(names)}\n{levels}\n")


def commands(rows: int, factors: int) -> list[list[str]]:
    data = ["data.csv", "--factors", f"x0:x{factors - 1}", "--targets", "y"]
    scoring = [["compare", *data], ["study", *data, *GOAL]] if rows <= MOST_ROWS_SCORED else []
    return [["design", "space.csv", "--runs", str(min(rows, 5000))], ["taguchi", *data],
            ["fit", *data, "--out", "model.json"], ["predict", "model.json", "data.csv"],
            ["explain", "model.json"], ["optimize", "model.json", *GOAL],
            ["suggest", *data, *GOAL], *scoring]


def main() -> None:
    for size in sys.argv[1:] or SIZES:
        rows, factors = map(int, size.split("x"))
        with tempfile.TemporaryDirectory() as name:
            write_study(pathlib.Path(name), rows, factors)
            for words in commands(rows, factors):
                cost = measure(pathlib.Path(name), *words)
                print(f"{size:10}{words[0]:10}{cost.processor:8.2f} s {cost.megabytes:6.0f} MB",
                      flush=True)


if __name__ == "__main__":
    main()
