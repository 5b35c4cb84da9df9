"""Wall time and peak memory of `compare` and `study` on one and two threads, and of a swarm's fit.

Usage: python3 tests/bench/study.py
"""
import pathlib
import tempfile

from common import ROOT, measure

COMPOSITES = [ROOT / "examples" / "cfrc_155.csv", "--factors", "plastic:rings",
              "--targets", "toughness_mpa:cost_usd"]
SWARM = ["fit", ROOT / "examples" / "pla_izod_l27.csv", "--factors", "infill_pattern:bed_temp_c",
         "--targets", "fracture_energy_j", "--kind", "formula", "--form", "quadratic",
         "--solver", "gwo", "--agents", 50, "--iterations", 1000, "--intervals", "off"]


def files_of(folder: pathlib.Path) -> dict[pathlib.Path, bytes]:
    return {path.relative_to(folder): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


def compare_threads(folder: pathlib.Path, verb: str, *words: str) -> None:
    places = [folder / f"{verb}{threads}" for threads in (1, 2)]
    one, two = (measure(place, verb, *COMPOSITES, *words, "--out", "out", "--threads", threads)
                for threads, place in enumerate(places, 1))
    same = files_of(places[0]) == files_of(places[1])
    print(f"{verb:8}{one.wall:6.2f} s on one thread,{two.wall:6.2f} s on two: "
          f"{one.wall / two.wall:.2f} times; {two.megabytes:.0f} MB; "
          f"{'the same' if same else 'DIFFERENT'} bytes", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        compare_threads(folder, "compare")
        compare_threads(folder, "study", "--goals", "max uts_mpa; min cost_usd")
        print(f"swarm   {1e3 * measure(folder, *SWARM, '--threads', 1).processor:.0f} ms")


if __name__ == "__main__":
    main()
