"""Input past a limit of docs/tables.md or docs/model-file.md is refused before it costs much.

Each run has a cap on its memory, and one on its processor time that only a runaway would meet.
"""
import json
import os
import pathlib
import resource
import struct
import subprocess
import zipfile

import pytest

MIB = 2**20
MODELS = pathlib.Path(__file__).resolve().parents[1] / "formats" / "1"
ROLES = ["--factors", "a", "--targets", "b"]


@pytest.fixture
def capped(ams):
    def run(*words, status=1, mib=400):
        def set_caps():
            resource.setrlimit(resource.RLIMIT_AS, (mib * MIB, mib * MIB))
            resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

        done = subprocess.run([ams.path, *words, "--threads", "1"], capture_output=True, text=True,
                              preexec_fn=set_caps, env={**os.environ, "OPENBLAS_NUM_THREADS": "1"})
        assert done.returncode == status, done.stderr
        return done.stderr

    return run


def write(text):
    pathlib.Path("input").write_text(text)
    return "input"


def write_workbook(rows, strings="", sheets=1, prologue=""):
    names = "".join(f'<sheet name="s{i}" id="s"/>' for i in range(sheets))
    with zipfile.ZipFile("input", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("xl/workbook.xml", f"<workbook>{names}</workbook>")
        book.writestr("xl/_rels/workbook.xml.rels",
                      '<links><Relationship Id="s" Type="/worksheet" Target="sheet.xml"/>'
                      '<Relationship Id="t" Type="/sharedStrings" Target="strings.xml"/></links>')
        book.writestr("xl/strings.xml", f"<sst><si><t>{strings}</t></si></sst>")
        book.writestr("xl/sheet.xml", f"{prologue}<worksheet>{rows}</worksheet>")
    return "input"


@pytest.mark.parametrize("words, limit", [(["taguchi", *ROLES], 512), (["tensile"], 512),
                                          (["design"], 512), (["export"], 2048)])
def test_a_huge_file(capped, words, limit):
    with open("input", "wb") as file:
        file.truncate(100 * 2**30)
    assert f"limit of {limit} MiB" in capped(*words, "input")


TEXTS = {
    "line 2 is longer than the limit of 1 MiB": lambda: "a,b\n" + "1" * (50 * MIB),
    "line 1 is longer than the limit of 1 MiB": lambda: "," * (50 * MIB),
    "cell 2 is longer than the limit of 64 KiB": lambda: 'a,b\n1,"' + "x\n" * MIB + '"\n',
    "line 2: a quote": lambda: 'a,b\n1,"2\n' + "3,4\n" * (5 * MIB),
    "limit of 2000 columns": lambda: ("1," * 100_000 + "\n") * 100,
    "limit of 2000000 rows": lambda: "a,b\n" + "1,2\n" * 10_000_000,
    "limit of 50000000 cells": lambda: "a," * 2000 + "\n" + "1,2\n" * 1_000_000,
}


@pytest.mark.parametrize("refusal", TEXTS)
def test_text_of_too_great_a_shape(capped, refusal):
    assert refusal in capped("taguchi", write(TEXTS[refusal]()), *ROLES, mib=600)


def test_the_widest_table_is_read(capped):
    names = ",".join(f"factor_with_a_rather_long_name_number_{j}" for j in range(1999))
    rows = "".join(",".join(str(i * j % 5) for j in range(2000)) + "\n" for i in range(30))
    notes = capped("fit", write(f"y,{names}\n{rows}".replace("\n0,", "\n1,", 9)), "--factors",
                   "#2:#2000", "--targets", "y", "--kind", "knn", "--out", "model.json", status=0)
    assert "over 100 factors" in notes


SHARED = '<row><c t="s"><v>0</v></c><c><v>1</v></c></row>'
LAUGHS = '<!DOCTYPE x [<!ENTITY e0 "ha">' + "".join(
    f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(9)) + "]>"
WORKBOOKS = {
    "a far cell": ("limit of 2000 columns",
                   lambda: write_workbook('<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>')),
    "an endless text": ("limit of 1 MiB", lambda: write_workbook(SHARED, "x" * (20 * MIB))),
    "an endless tag": ("limit of 1 MiB", lambda: write_workbook(f'<row r="{"1" * 20 * MIB}"/>')),
    "a text shared by every row": ("limit of 512 MiB",
                                   lambda: write_workbook(SHARED * 100_000, "x" * 60_000)),
    "a text merged down every row": ("limit of 512 MiB", lambda: write_workbook(
        SHARED + '<row><c r="B1"><v>1</v></c></row>' * 100_000 + '<mergeCell ref="A1:A100001"/>',
        "x" * 60_000)),
    "many sheets": ("limit of 1000 sheets", lambda: write_workbook(SHARED, sheets=100_000)),
    "deep nesting": ("nested too deeply", lambda: write_workbook("<row>" * MIB)),
    "entities": ("DOCTYPE", lambda: write_workbook("&e9;", prologue=LAUGHS)),
}


@pytest.mark.parametrize("name", WORKBOOKS)
def test_a_workbook_that_would_swell(capped, name):
    refusal, make = WORKBOOKS[name]
    assert refusal in capped("taguchi", make(), *ROLES)


def test_sparse_sheets_count_together(capped):
    path = write_workbook('<row><c r="BXX1"><v>1</v></c></row>' * 1000, sheets=1000)
    assert "limit of 512 MiB" in capped("tensile", path, mib=1100)


def test_a_zip_bomb(capped):
    path = pathlib.Path(write_workbook(SHARED))
    packed = bytearray(path.read_bytes())
    size_of_last_part = packed.rindex(b"PK\x01\x02") + 24
    struct.pack_into("<I", packed, size_of_last_part, 4_000_000_000)
    path.write_bytes(packed)
    assert "limit of 512 MiB" in capped("taguchi", path, *ROLES)


def test_too_many_levels(capped):
    rows = "".join(f"level{i},{i}\n" for i in range(100_000))
    assert "over 1000 different labels" in capped("taguchi", write("a,b\n" + rows), *ROLES)


def test_a_range_is_never_listed(capped):
    space = write("a,b\n0..1e9 step 0.01,0..5e9 step 1\n")
    capped("design", space, "--runs", "5", "--constraints", "a < b", status=0)
    assert "50000 runs" in capped("design", space, "--kind", "factorial", "--levels", "1000")
    assert "limit of 1e+12 steps" in capped("design", write("a\n0..1e300 step 1\n"))


RULES = {
    "nested too deeply": "(" * 50_000,
    "limit of 200000 operations": "a+" * 20_000 + "a in (" + "1," * 20_000 + "1)",
    "limit of 100000 bytes": "a < 1;" * 20_000,
}


@pytest.mark.parametrize("refusal", RULES)
def test_rules_that_would_swell(capped, refusal):
    space = write("a\n0..9\n")
    assert refusal in capped("design", space, "--constraints", RULES[refusal], status=2)


def test_goals_with_endless_endings(capped):
    assert "cannot read" in capped("optimize", MODELS / "linear.json", "--goals",
                                   "cost < 3" + " with" * 19_000, status=2)


def test_deeply_nested_json(capped):
    assert "not a model file" in capped("export", write("[" * (20 * MIB)))


def sizes_in(value):
    """Each place that holds a whole number, taking only the first item of a list."""
    for key, item in value.items() if isinstance(value, dict) else enumerate(value[:1]):
        if isinstance(item, (dict, list)):
            yield from sizes_in(item)
        elif type(item) is int:
            yield value, key


@pytest.mark.parametrize("path", sorted(MODELS.glob("*.json")), ids=lambda path: path.stem)
def test_a_model_that_claims_huge_sizes(capped, path):
    model = json.loads(path.read_text())
    places = [(model["data"], "rows"), *sizes_in(model["intervals"]), *sizes_in(model["parts"])]
    for holder, key in places:
        true_size, holder[key] = holder[key], 2**31 - 1
        if key != "settings":  # a count that is only reported
            assert "is damaged" in capped("export", write(json.dumps(model))), key
        holder[key] = true_size
