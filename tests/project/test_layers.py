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
        assert all((path.parent / name).exists() for name in included(path)), path
