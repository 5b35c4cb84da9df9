"""pip installs the package and the command, in a new environment outside the checkout."""
import os
import shutil
import sys
import zipfile

import pytest

import amsurrogate as ams

# Unoptimised, since this tests the packaging. Where there is ccache, the second build is free.
BUILD_FLAGS = ["--no-build-isolation", "--config-settings=setup-args=-Doptimization=0"]
PIP_FLAGS = ["--no-index", "--no-cache-dir", "--disable-pip-version-check"]
ROLES = {"factors": "plastic:rings", "targets": "uts_mpa"}


@pytest.fixture
def source(root, tmp_path, run, monkeypatch):
    """A repository of the files as they are now, and an environment that knows of no other."""
    monkeypatch.delenv("AMSURROGATE_LIBRARY")
    monkeypatch.delenv("PYTHONPATH")
    monkeypatch.setenv("PATH", os.defpath)
    folder = tmp_path / "source"
    shutil.copytree(root, folder, ignore=shutil.ignore_patterns(".*", "build*", "__pycache__"))
    git = ["git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for words in ["init"], ["add", "."], ["commit", "--no-verify", "--no-gpg-sign", "-m", "All"]:
        run(*git, *words)
    return folder


@pytest.fixture
def python(tmp_path, run):
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "new")
    return tmp_path / "new" / "bin" / "python"


@pytest.fixture
def check_installed(python, source, cfrc, run):
    def check():
        shutil.rmtree(source)
        run(python.with_name("amsurrogate"), "fit", cfrc, "--kind", "ridge", "--out", "model.json",
            "--factors", ROLES["factors"], "--targets", ROLES["targets"])
        place, version, prediction = run(python, "-c", f"""if True:
            import importlib.metadata, amsurrogate as ams
            print(ams._lib._name, importlib.metadata.version("amsurrogate"), sep="\\n")
            print(ams.Model.load("model.json").evaluate({str(cfrc)!r})[0, 0])""").splitlines()
        assert place.startswith(str(python.parents[1])) and version == ams.__version__
        assert "RUNPATH" not in run("readelf", "--dynamic", place)  # which breaks conda's modules
        expected = ams.fit(cfrc, kind="ridge", **ROLES).evaluate(cfrc)[0, 0]
        assert float(prediction) == pytest.approx(expected, rel=1e-9)

    return check


def test_a_wheel(source, python, check_installed, tmp_path, run):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", *PIP_FLAGS, *BUILD_FLAGS, source)
    [wheel] = tmp_path.glob("*.whl")
    package = source / "bindings" / "python" / "amsurrogate"
    files = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert files == {f"amsurrogate/{path.name}" for path in package.iterdir()} | {
        "amsurrogate/libamsurrogate.so", f"amsurrogate-{ams.__version__}.data/scripts/amsurrogate"}
    run(python, "-m", "pip", "install", *PIP_FLAGS, wheel)
    check_installed()


def test_a_git_address(source, python, check_installed, run):
    run(python, "-m", "pip", "install", *PIP_FLAGS, *BUILD_FLAGS, f"git+{source.as_uri()}")
    check_installed()
