"""Fixtures for using an installed copy of the library from outside the source tree."""
import os
import re
import subprocess

import pytest


@pytest.fixture(scope="session")
def libdir(build, tmp_path_factory):
    """Installs the build as if it had been configured for a new prefix, which would recompile."""
    stage = tmp_path_factory.mktemp("stage")
    subprocess.run(["meson", "install", "-C", build, "--no-rebuild", "--quiet", "--destdir", stage],
                   check=True)
    description = next(stage.rglob("amsurrogate.pc"))
    description.write_text(re.sub("(?m)^prefix=", f"prefix={stage}", description.read_text()))
    return description.parents[1]


@pytest.fixture
def shell(libdir, tmp_path):
    """Runs a line in an empty folder, where pkg-config finds the copy; gives what it printed."""
    def run(line):
        paths = {"PKG_CONFIG_PATH": str(libdir / "pkgconfig"), "HOME": str(tmp_path)}
        done = subprocess.run(line, shell=True, cwd=tmp_path, env={**os.environ, **paths},
                              capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout
    return run
