"""The library keeps the interface that programs were built against."""
import re
import subprocess


def test_the_header_the_export_list_and_the_library_name_the_same_functions(root, build, declared):
    blocks = re.findall(r"(?ms)^(AMSURROGATE_\S+) \{(.*?)\}",
                        (root / "lib" / "amsurrogate.map").read_text())
    listed = {f"{name}@@{version}" for version, body in blocks
              for name in re.findall(r"(ams_\w+);", body)}
    exported = subprocess.check_output(["nm", "-D", "--defined-only", "--format=just-symbols",
                                        build / "lib" / "libamsurrogate.so.1"], text=True).split()
    assert {symbol.split("@")[0] for symbol in listed} == declared
    assert set(exported) - {version for version, _ in blocks} == listed


def test_the_abi_is_the_recorded_one(root, tmp_path):
    built = tmp_path / "built.abi"
    built.write_bytes(subprocess.check_output([root / "tests" / "project" / "dump-abi"]))
    compared = subprocess.run(["abidiff", "--harmless", root / "lib" / "amsurrogate.abi", built],
                              capture_output=True, text=True)
    assert compared.returncode == 0, (
        f"{compared.stdout}{compared.stderr}\nUndo any removal or change. To record an addition, "
        "run tests/project/dump-abi > lib/amsurrogate.abi")


def test_the_record_has_every_function_and_no_layout(root, declared):
    record = (root / "lib" / "amsurrogate.abi").read_text()
    assert set(re.findall(r"<function-decl name='(\w+)'", record)) == declared
    assert "<data-member" not in record and "path='/" not in record
