"""Programs outside the tree build against the library in each way that docs/library.md gives."""
import csv
import re
import shutil

import pytest

FLAGS = {
    "shared": "$(pkg-config --cflags --libs amsurrogate) "
              "-Wl,-rpath,$(pkg-config --variable=libdir amsurrogate)",
    "static": "-l:libamsurrogate.a -Wl,--as-needed "
              "$(pkg-config --static --cflags --libs amsurrogate)",
}
STRICT = "-Wall -Wextra -pedantic -Werror"
BLAS = re.compile(r"blas|lapack|\b[sdcz][a-z0-9]{3,6}_\b|xerbla", re.IGNORECASE)


@pytest.fixture
def consumer(root, tmp_path):
    return shutil.copytree(root / "tests" / "install" / "consumer", tmp_path / "consumer")


@pytest.mark.parametrize("compiler", ["gcc -x c -std=c99", "g++ -x c++ -std=c++11"])
def test_the_header_compiles_alone(shell, compiler):
    assert shell(f"echo '#include <amsurrogate.h>' | {compiler} {STRICT} -fsyntax-only "
                 "$(pkg-config --cflags amsurrogate) - 2>&1") == ""


@pytest.mark.parametrize("linkage", FLAGS)
def test_the_c_tutorial_finds_the_simulated_optimum(shell, root, tmp_path, linkage):
    shutil.copy(root / "examples" / "tutorial.c", tmp_path)
    printed = shell(f"gcc -std=c99 {STRICT} tutorial.c {FLAGS[linkage]} -lm && ./a.out")
    assert ("libamsurrogate" in shell("readelf -d a.out")) == (linkage == "shared")
    assert "material = PLA, nozzle_temp_c = 220, speed_mm_s = 20" in printed
    assert float(re.search(r"45 mm/s: (\S+) MPa", printed)[1]) == pytest.approx(46.15, abs=0.7)
    batch = list(csv.DictReader((tmp_path / "next_runs.csv").read_text().splitlines()))
    assert [run["specimen"] for run in batch] == ["S025", "S026", "S027", "S028"]


def test_the_main_example_builds(shell, root):
    examples = root / "examples"
    printed = shell(f"gcc -std=c99 {STRICT} {examples}/fit_and_recommend.c {FLAGS['shared']} && "
                    f"./a.out {examples}/pla_wood_l25.csv")
    assert re.search(r"42 mm/s: 2\d\.\d MPa", printed)


@pytest.mark.parametrize("linkage", FLAGS)
def test_a_cpp_program_builds(shell, consumer, linkage):
    shell(f"g++ -std=c++11 {STRICT} {consumer}/program.cpp {FLAGS[linkage]}")
    assert shell("./a.out") == "6\n"
    assert ("libamsurrogate" in shell("readelf -d a.out")) == (linkage == "shared")


def test_the_static_library_defines_only_its_own_names(shell, libdir):
    listing = shell(f"nm --defined-only --extern-only --format=just-symbols {libdir}/*.a")
    assert "ams_model_fit" in listing.split()
    assert [name for name in listing.split() if name[:4].lower() != "ams_"] == []


def test_the_library_searches_no_folder_but_that_of_its_openblas(shell, libdir):
    found = re.findall(r"R\w*PATH.*\[(.+)\]", shell(f"readelf -d {libdir}/libamsurrogate.so.1"))
    assert set(found) <= {shell("pkg-config --variable=libdir openblas").strip().rstrip("/")}


def test_a_cmake_project_builds(shell, consumer):
    shell(f"cmake -G Ninja -S {consumer} -B out && ninja -C out")
    assert shell("out/program") == "6\n"


def test_a_meson_subproject_builds_and_can_keep_its_blas_private(shell, consumer, root):
    """One test for both, since each needs the whole library compiled again."""
    (consumer / "subprojects").mkdir()
    (consumer / "subprojects" / "amsurrogate").symlink_to(root)
    shell(f"meson setup out {consumer} --buildtype=plain --force-fallback-for=amsurrogate "
          "-Damsurrogate:private_blas=true && ninja --quiet -C out program")
    assert shell("out/program") == "6\n"

    library = "out/subprojects/amsurrogate/lib/libamsurrogate.so"
    assert BLAS.search(shell(f"nm --defined-only {library}"))
    exported = shell(f"nm -D --defined-only --format=just-symbols {library}").split()
    assert "ams_model_fit@@AMSURROGATE_1" in exported
    assert [name for name in exported if not name.lower().startswith("ams")] == []
    assert BLAS.findall(shell(f"nm -D --undefined-only {library}")) == []
    assert BLAS.findall(shell(f"readelf -d {library} | grep NEEDED")) == []
