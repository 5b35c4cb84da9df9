"""Runs the package from the checkout, on the built library, in an empty folder."""
import json
import os
import pathlib
import subprocess
import sys

import pandas as pd
import pytest

ROOT = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ.get("AMS_BUILD", ROOT / "build")).resolve()

os.environ["AMSURROGATE_LIBRARY"] = str(BUILD / "lib" / "libamsurrogate.so")
os.environ["PYTHONPATH"] = str(ROOT / "bindings" / "python")
sys.path.insert(0, os.environ["PYTHONPATH"])


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "ignore::amsurrogate.ResultWarning")
    config.addinivalue_line("filterwarnings", "error::pytest.PytestUnraisableExceptionWarning")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def cfrc():
    """The path of a simulated study with both labels and numbers."""
    return ROOT / "examples" / "cfrc_155.csv"


@pytest.fixture
def frame(cfrc):
    return pd.read_csv(cfrc, float_precision="round_trip")


@pytest.fixture(scope="session")
def model(cfrc):
    import amsurrogate

    roles = {"factors": "plastic:rings", "targets": ["uts_mpa", "cost_usd"]}
    return amsurrogate.fit(cfrc, kind="forest", trees=20, seed=3, **roles)


@pytest.fixture(scope="session")
def run():
    """Runs a program that must succeed, and returns its output."""
    def run(*words, **settings):
        done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **settings)
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        return done.stdout

    return run


@pytest.fixture
def command(run):
    """Runs the command with keywords for flags, and returns its output."""
    def command(*words, **options):
        flags = [word for name, value in options.items() for word in (f"--{name}", value)]
        return run(BUILD / "bindings" / "cli" / "amsurrogate", *words, *flags)

    return command


def spelt(row):
    """A row's cells as text, in full precision. In a column of labels, a number is text."""
    return {name: str(cell).removesuffix(".0") for name, cell in row.items() if pd.notna(cell)}


@pytest.fixture
def agrees(command):
    """Asserts that a result has the very cells and warnings that the command gives."""
    def agrees(result, *words, **options):
        expected = json.loads(command(*words, format="json", **options))
        assert list(result) == list(expected["tables"])
        for name, rows in expected["tables"].items():
            found = result.to_pandas(name).to_dict("records")
            assert list(map(spelt, found)) == list(map(spelt, rows)), name
        assert [vars(warning) for warning in result.warnings] == expected["warnings"]

    return agrees
