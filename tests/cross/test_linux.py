"""The Linux packages need nothing of a machine but its C library."""
import os
import re
import shutil
import sys
import zipfile

import pytest

WHEEL = "py3-none-manylinux_2_28_x86_64.whl"
NOTICES = {"NOTICE", "amsurrogate", "expat", "lapack", "openblas", "utf8proc", "zlib"}
INSTALL = ["-m", "pip", "install", "--no-index", "--no-deps", "--ignore-installed"]


def test_the_binaries_ask_only_for_glibc_2_28(run, linux, declared):
    library = linux / "lib" / "libamsurrogate.so.1"
    headers = run("objdump", "-p", library, linux / "bin" / "amsurrogate")
    assert set(re.findall(r"NEEDED +([\w-]+)", headers)) <= {
        "libamsurrogate", "libc", "libdl", "libm", "libpthread", "ld-linux-x86-64"}
    assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", headers))) <= 28
    assert set(re.findall(r" [A-Z] (\w+)@", run("nm", "-D", "--defined-only", library))) == declared


def test_they_are_small_and_have_their_notices(package, linux):
    assert all(package(ending).stat().st_size < 10e6 for ending in (WHEEL, "linux-x86_64.tar.gz"))
    assert {path.stem for path in (linux / "licenses").iterdir()} == NOTICES
    names = " ".join(zipfile.ZipFile(package(WHEEL)).namelist())
    assert set(re.findall(r"licenses/(\w+)", names)) == NOTICES


def test_the_archive_works_where_it_is_unpacked(run, root, linux, wood):
    assert "uts_mpa" in run(linux / "bin" / "amsurrogate", "study", *wood, "--out", "study")
    assert all((linux / name).exists()
               for name in ("README.md", "docs/guides.md", "examples/pla_wood_l25.csv"))
    flags = run("pkg-config", "--cflags", "--libs", "amsurrogate",
                env={**os.environ, "PKG_CONFIG_LIBDIR": str(linux / "lib" / "pkgconfig")})
    run("cc", root / "examples" / "tutorial.c", *flags.split(), "-lm", f"-Wl,-rpath,{linux}/lib")
    assert run("./a.out")


def test_the_wheel_works_in_a_debian_of_python_and_numpy(run, root, cross, package, tmp_path):
    debian = tmp_path / "debian"
    run("cp", "-a", cross / "linux" / "minimal", debian)
    assert not list(debian.rglob("libopenblas*")) and not list(debian.rglob("libutf8proc*"))
    run(sys.executable, *INSTALL, "--root", debian, package(WHEEL))
    (debian / "tmp").mkdir(exist_ok=True)
    shutil.copy(root / "tests" / "cross" / "use_wheel.py", debian)
    inside = [*(["unshare", "--map-root-user"] if os.geteuid() else []), "/usr/sbin/chroot", debian]
    # Unpacking chose no BLAS for NumPy, and without /proc a program cannot find its own folder.
    [package_folder] = debian.glob("usr/local/lib/*/*/amsurrogate")
    folders = ["usr/lib/x86_64-linux-gnu/blas", "usr/lib/x86_64-linux-gnu/lapack",
               package_folder.relative_to(debian)]
    environment = {"LD_LIBRARY_PATH": ":".join(f"/{name}" for name in folders), "LANG": "C.UTF-8"}
    assert run(*inside, "/usr/bin/python3", "/use_wheel.py", env=environment) == "31.5\n"
    assert "amsurrogate" in run(*inside, "/usr/local/bin/amsurrogate", "--version", env=environment)


@pytest.mark.parametrize("version", ["3.9", "3.13"])
def test_the_wheel_works_in_other_pythons(run, root, cross, package, wood, version):
    folder = cross / "linux" / f"python-{version}" / "bin"
    run(folder / "python", *INSTALL, package(WHEEL))
    assert run(folder / "python", root / "tests" / "cross" / "use_wheel.py") == "31.5\n"
    assert "uts_mpa" in run(folder / "amsurrogate", "fit", *wood, "--kind", "gp")
