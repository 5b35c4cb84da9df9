"""Measures 155-run hypercubes over several seeds, and SMT's too if it can be imported.

Usage: tests/bench/with-peers design_quality.py [SEEDS]
"""
import itertools
import math
import pathlib
import sys
import tempfile
import time
from collections import Counter
from statistics import correlation, median

from common import ROOT, amsurrogate, cpu_seconds, read_rows

RUNS = 155
FACTORS = "abcdefg"

Points = list[list[float]]
Figures = dict[str, float]


def plan(space: pathlib.Path, seed: int) -> tuple[list[dict[str, str]], float]:
    """The runs, and the processor time of the whole command in milliseconds."""
    before = cpu_seconds()
    rows = amsurrogate("design", space, "--runs", RUNS, "--seed", seed, "--threads", 1)
    return rows, 1000 * (cpu_seconds() - before)


def largest_correlation(points: Points) -> float:
    return max(abs(correlation(a, b)) for a, b in itertools.combinations(zip(*points), 2))


def spread(points: Points, milliseconds: float) -> Figures:
    return {"least distance": min(math.dist(a, b) for a, b in itertools.combinations(points, 2)),
            "largest correlation": largest_correlation(points),
            "CPU ms": milliseconds}


def pair_deviation(a: tuple[float, ...], b: tuple[float, ...]) -> float:
    counts, cells = Counter(zip(a, b)), list(itertools.product(set(a), set(b)))
    return max(abs(counts[cell] - len(a) / len(cells)) for cell in cells)


def on_levels(seed: int) -> Figures:
    space = ROOT / "examples" / "cfrc_space.csv"
    sheet = read_rows(space.read_text())
    rows, milliseconds = plan(space, seed)
    points = [[float([level[name] for level in sheet].index(row[name])) for name in sheet[0]]
              for row in rows]
    columns = list(zip(*points))
    counts = [Counter(column).values() for column in columns]
    return {"level counts differ by": max(max(count) - min(count) for count in counts),
            "pairs differing in one factor": sum(sum(x != y for x, y in zip(a, b)) < 2
                                                 for a, b in itertools.combinations(points, 2)),
            "pair count from ideal": max(itertools.starmap(pair_deviation,
                                                           itertools.combinations(columns, 2))),
            "largest correlation": largest_correlation(points),
            "CPU ms": milliseconds}


def on_ranges(seed: int) -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        space = pathlib.Path(folder) / "space.csv"
        space.write_text(",".join(FACTORS) + "\n" + ",".join("0..1" for _ in FACTORS) + "\n")
        rows, milliseconds = plan(space, seed)
    return spread([[float(row[name]) for name in FACTORS] for row in rows], milliseconds)


def by_smt(seed: int) -> Figures:
    import numpy
    from smt.sampling_methods import LHS

    limits = numpy.array([[0.0, 1.0] for _ in FACTORS])
    start = time.process_time()
    points = LHS(xlimits=limits, criterion="ese", seed=seed)(RUNS)
    return spread(points.tolist(), 1000 * (time.process_time() - start))


def report(title: str, trials: list[Figures]) -> None:
    print(f"{title:34}{'least':>10}{'median':>10}{'most':>10}")
    for name in trials[0]:
        values = [trial[name] for trial in trials]
        print(f"  {name:32}{min(values):10.4g}{median(values):10.4g}{max(values):10.4g}")


def main() -> None:
    seeds = range(int(sys.argv[1]) if len(sys.argv) > 1 else 10)
    report("The composite space", [on_levels(seed) for seed in seeds])
    report("Seven ranges", [on_ranges(seed) for seed in seeds])
    try:
        report("Seven ranges, by SMT's ESE", [by_smt(seed) for seed in seeds])
    except ModuleNotFoundError:
        print("SKIP: SMT is not installed")


if __name__ == "__main__":
    main()
