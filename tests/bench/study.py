"""Wall time and peak memory of `compare` and `study` on one and two threads, and of a swarm's fit.

Usage: python3 tests/bench/study.py
"""
import pathlib
import tempfile
from concurrent.futures import ThreadPoolExecutor

from common import ROOT, Cost, measure

REPEATS = 3  # the quickest counts, since a busy machine only ever adds time
COMPOSITES = [ROOT / "examples" / "cfrc_155.csv", "--factors", "plastic:rings",
              "--targets", "toughness_mpa:cost_usd"]
SWARM = ["fit", ROOT / "examples" / "pla_izod_l27.csv", "--factors", "infill_pattern:bed_temp_c",
         "--targets", "fracture_energy_j", "--kind", "formula", "--form", "quadratic",
         "--solver", "gwo", "--agents", 50, "--iterations", 1000, "--intervals", "off"]


def files_of(folder: pathlib.Path) -> dict[pathlib.Path, bytes]:
    return {path.relative_to(folder): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


def compare_threads(folder: pathlib.Path, verb: str, *words: str) -> None:
    """Two separate runs at once show the most that this machine's second core can give."""
    def run(name: str, threads: int = 1) -> Cost:
        return measure(folder / f"{verb}_{name}", verb, *COMPOSITES, *words, "--out", "out",
                       "--threads", threads)

    costs = []
    for _ in range(REPEATS):
        with ThreadPoolExecutor() as pool:
            costs.append([run("one"), run("two", 2), max(pool.map(run, ["left", "right"]))])
    one, two, together = (min(column) for column in zip(*costs))
    same = files_of(folder / f"{verb}_one") == files_of(folder / f"{verb}_two")
    print(f"{verb:8}{one.wall:6.2f} s on one thread,{two.wall:6.2f} s on two: "
          f"{one.wall / two.wall:.2f} times, of a possible {2 * one.wall / together.wall:.2f}; "
          f"{two.megabytes:.0f} MB; {'the same' if same else 'DIFFERENT'} bytes", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        compare_threads(folder, "compare")
        compare_threads(folder, "study", "--goals", "max uts_mpa; min cost_usd")
        print(f"swarm   {1e3 * measure(folder, *SWARM, '--threads', 1).processor:.0f} ms")


if __name__ == "__main__":
    main()
