"""Includes point one way: a folder of lib uses only those listed before it."""
import re


def included(path):
    return re.findall(r'^#include "([^"]+)"', path.read_text(), re.MULTILINE)


def layers(root):
    return re.findall(r"(?m)^subdir\('(\w+)'\)", (root / "lib" / "meson.build").read_text())


def test_a_folder_includes_only_those_before_it(root):
    order = layers(root)
    assert set(order) == {path.name for path in (root / "lib").iterdir() if path.is_dir()}
    upward = [(str(path), name) for place, folder in enumerate(order)
              for path in (root / "lib" / folder).rglob("*.[ch]") for name in included(path)
              if name.split("/")[0] in order[place + 1:]]
    assert upward == []


def test_no_include_climbs_out_of_its_folder(root):
    assert [(str(path), name) for folder in ("lib", "bindings", "examples")
            for path in (root / folder).rglob("*.[ch]") for name in included(path)
            if ".." in name] == []


def test_the_manual_lists_the_folders_in_that_order(root):
    table = (root / "docs" / "architecture.md").read_text().split("\n## ")[0]
    assert re.findall(r"`(\w+)`", " ".join(re.findall(r"(?m)^\|(.*?)\|", table))) == layers(root)


def test_only_the_tensor_folder_calls_blas(root):
    callers = {path.relative_to(root).parts[1] for path in (root / "lib").rglob("*.[ch]")
               if re.search(r"cblas_|LAPACKE_|openblas_", path.read_text())}
    assert callers == {"tensor"}


def test_bindings_include_no_header_of_the_library_but_the_public_one(root):
    for path in (root / "bindings").rglob("*.[ch]"):
        binding = root.joinpath(*path.relative_to(root).parts[:2])
        assert all((path.parent / name).exists() or (binding / name).exists()
                   for name in included(path)), path


# Those of ISO C, and strings.h, which every system has.
C_HEADERS = """assert complex ctype errno fenv float inttypes limits math signal stdalign stdarg
    stdatomic stdbool stddef stdint stdio stdlib string strings time""".split()
DEPENDENCY_HEADERS = ["amsurrogate", "cblas", "lapacke", "expat", "utf8proc", "zlib",
                      "sanitizer/asan_interface"]


def test_only_the_platform_folder_and_the_commands_system_files_know_the_system(root):
    allowed = {f"{name}.h" for name in C_HEADERS + DEPENDENCY_HEADERS}
    paths = [path for folder in ("lib", "bindings/cli") for path in (root / folder).rglob("*.[ch]")
             if root / "lib" / "platform" not in path.parents and not path.match("cli/system*")]
    assert [(str(path), name) for path in paths
            for name in re.findall(r"(?m)^#include <(.+)>", path.read_text())
            if name not in allowed] == []
    assert [str(path) for path in paths
            if re.search(r"\b(_WIN32|__APPLE__|__linux__)\b|\b(fopen|rename|remove)\(",
                         path.read_text())] == []


def test_the_header_has_the_version_of_the_build(root, ams):
    macros = dict(re.findall(r"#define AMS_VERSION_(\w+) (.+)",
                             (root / "include" / "amsurrogate.h").read_text()))
    version = "{MAJOR}.{MINOR}.{PATCH}".format(**macros)
    assert macros["STRING"] == f'"{version}"'
    assert ams("--version").stdout == f"amsurrogate {version}\n"
