"""What the benchmarks share: where things are, and how to run the command."""
import csv
import io
import os
import pathlib
import resource
import subprocess
import sys

ROOT = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ.get("AMS_BUILD", ROOT / "build")).resolve()


def public_data() -> pathlib.Path:
    """The folder of public files. Without one, the benchmark is skipped."""
    if not os.environ.get("AMS_TEST_DATA"):
        print("SKIP: AMS_TEST_DATA is not set")
        sys.exit(0)
    return ROOT / os.environ["AMS_TEST_DATA"]


def cpu_seconds() -> float:
    """Of all the commands that have ended so far."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def read_rows(text: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(text)))


def amsurrogate(*words: object) -> list[dict[str, str]]:
    """Runs the command, and returns the rows of the table that it prints."""
    command = [str(BUILD / "bindings" / "cli" / "amsurrogate"), *map(str, words)]
    done = subprocess.run([*command, "--format", "csv"], capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr)
    return read_rows(done.stdout)
