"""What the three tests share: long tables, workbooks, joining, and refusing the wrong verb. The
files in tests/curves/cases are simulated."""
import csv
import math
import pathlib

import openpyxl
import pytest

from test_tensile import SIZES, lines, numbers, plain, write

BAR = ["--width", 13, "--thickness", 3.2, "--gauge", 50]


@pytest.fixture
def cases(root):
    return root / "tests/curves/cases"


def holds(row, expected, rel=0.005):
    assert {name: float(row[name]) for name in expected} == pytest.approx(expected, rel=rel)


@pytest.mark.parametrize("name, expected, rel", [
    ("petg", {"yield_mpa": 22.4, "yield_point_mpa": 50, "stress_at_break_mpa": 37.5}, 0.005),
    ("nylon", {"yield_point_mpa": 45, "uts_mpa": 64.3}, 0.005),
    ("ss316l", {"modulus_mpa": 190000}, 0.03), ("alsi10mg", {"modulus_mpa": 70000}, 0.03)])
def test_plastics_and_soft_metals(ams, cases, name, expected, rel):
    holds(ams.rows("tensile", cases / f"{name}.csv")[0], expected, rel)


def test_a_lattice(ams, cases):
    (row,) = ams.rows("compression", cases / "lattice.csv", "--area", 900, "--height", 30)
    holds(row, {"modulus_mpa": 200, "strength_mpa": 8, "plateau_mpa": 5.68,
                "densification_pct": 55.3, "energy_mj_m3": 3.09})


def test_an_option_beats_a_column_of_the_run_sheet(ams, cases):
    run = ["tensile", cases / "S1.csv", "--runs", cases / "runs_line_width.csv"]
    holds(ams.rows(*run, *BAR)[0], {"uts_mpa": 45})
    assert "the options were used" in ams(*run, *BAR).stderr
    assert "is unlikely" in ams(*run, "--gauge", 50).stderr


@pytest.mark.parametrize("names, joined", [
    (["run1_rep3", "run1_rep2", "run2_r1"], [("1", "run1_rep2"), ("1", "run1_rep3"),
                                             ("2", "run2_r1")]),
    (["run1_3", "PLA_rep3", "1_run_3", "2"], [("2", "2")]),
    (["1_rep3", "PLA_200_3"], [("1", "1_rep3"), ("3", "PLA_200_3")])])
def test_a_name_joins_only_the_run_that_it_plainly_means(ams, cases, names, joined):
    for name in names:
        plain(f"curves/{name}.csv")
    rows = ams.rows("tensile", "curves", "--runs", cases / "runs_numeric_ids.csv", *SIZES)
    assert [(row["specimen"], row["curve"]) for row in rows if row["curve"]] == joined


@pytest.mark.parametrize("block", ["plate", "oven"])
def test_replicates_on_different_plates_are_one_setting(ams, block):
    write("space.csv", "temp,speed\n200,30\n220,60\n")
    ams("design", "space.csv", "--kind", "factorial", "--replicates", 3, "--blocks", 3,
        "--block-name", block, "--out", "runs.csv")
    for row in csv.DictReader(open("runs.csv")):
        plain(f"curves/{row['specimen']}.csv")
    rows = ams.rows("tensile", "curves", "--runs", "runs.csv", *SIZES, "--average")
    assert numbers(rows, "specimens") == [3] * 4


def test_limits_reach_the_dataset_and_numbers_stay_in_specimens(ams, cases):
    write("curves/clipped.csv", (cases / "clipped_load.csv").read_text())
    write("curves/whole.csv", (cases / "S1.csv").read_text())
    write("curves/stopped.csv", "Strain (%),Stress (MPa)\n" + "".join(
        lines("{pct},{mpa}").splitlines(True)[:-1]))
    write("runs.csv", "specimen,temp,uts_mpa\nclipped,1,\nwhole,1,\nstopped,2,\nlost,3,failed\n")
    run = ["tensile", "curves", "--runs", "runs.csv", *BAR]
    clipped, _, stopped, lost = ams.rows(*run)
    assert (clipped["uts_mpa"], stopped["strain_at_break_pct"], stopped["toughness_mpa"],
            lost["uts_mpa"]) == (">24.0385", ">5", ">1.6", "failed")
    assert [row["uts_mpa"] for row in ams.rows(*run, "--average")] == [">34.5087", "40", "failed"]
    rows = ams.rows(*run, "--table", "specimens")
    assert numbers(rows, "strain_at_break_pct") == pytest.approx([2.94, None, 2.94])
    assert "saturated" in rows[0]["flags"] and "at least 24.04" in ams(*run).stderr
    assert "no curve" not in ams(*run).stderr  # the sheet says that it failed


def long_table(heading, form, tags, ends=(5, 3, 40, 2.5)):
    return heading + "\n" + "".join(
        lines(form.replace("TAGS", tag), 30 + i, end)
        for i, (tag, end) in enumerate(zip(tags, ends)))


SETTINGS = ["PLA,0.1,20", "PLA,0.2,20", "ABS,0.2,20", "ABS,0.2,50"]


@pytest.mark.parametrize("heading, form", [
    ("Strain (%),Stress (MPa),Material,Layer (mm),Infill (%)", "{pct},{mpa},TAGS"),
    ("Material,Layer (mm),Infill (%),Time (s),Travel (mm),Load (N)", "TAGS,{t},-{mm},-{n}"),
    ("Lab,Rig,Who,Day,Material,Layer (mm),Infill (%),Strain (%),Stress (MPa)",
     "north,old,Kim,Mon,TAGS,{pct},{mpa}")])
def test_constant_columns_tell_specimens_apart_and_are_their_factors(ams, heading, form):
    rows = ams.rows("tensile", write("a.csv", long_table(heading, form, SETTINGS)), *SIZES)
    assert [",".join(list(row.values())[1:4]) for row in rows] == SETTINGS
    assert list(rows[0])[:5] == ["specimen", "Material", "Layer (mm)", "Infill (%)", "modulus_mpa"]
    assert numbers(rows, "uts_mpa") == pytest.approx([30, 31, 32, 33])
    assert numbers(rows, "strain_at_break_pct") == pytest.approx([5, 3, 40, 2.5])


def test_a_fault_of_every_test_is_told_once(ams):
    write("a.csv", long_table("Temp,Strain (%),Stress", "TAGS,{pct},{mpa}", "1234"))
    (message,) = ams.error("tensile", "a.csv").splitlines()
    assert "tests 1 to 4" in message and "--force-unit" in message


def test_a_label_in_another_letter_case_stays_the_same_factor(ams):
    text = long_table("Material,Strain (%),Stress (MPa)", "TAGS,{pct},{mpa}", ["PLA", "ABS"])
    rows = ams.rows("tensile", write("a.csv", text.replace("PLA,1.0,", "pla,1.0,")))
    assert [row["Material"] for row in rows] == ["PLA", "ABS"]


def test_replicates_with_equal_factors_are_told_apart_and_averaged(ams):
    write("a.csv", long_table("Temp,Strain (%),Stress (MPa)", "TAGS,{pct},{mpa}", "1122"))
    assert numbers(ams.rows("tensile", "a.csv", "--average"), "uts_mpa") == [30.5, 32.5]


def test_a_long_tables_factors_join_those_of_the_run_sheet(ams):
    write("a.csv", long_table("Resin,Temp,Strain (%),Stress (MPa)", "TAGS,{pct},{mpa}",
                              ["x,1", "x,1", "x,2", "y,1"]))
    write("runs.csv", "resin,cost\ny,5\nx,7\nz,9\n")
    rows = ams.rows("tensile", "a.csv", "--runs", "runs.csv", "--average")
    assert [(row["resin"], row["cost"], row["Temp"], row["uts_mpa"]) for row in rows] == [
        ("y", "5", "1", "33"), ("x", "7", "1", "30.5"), ("x", "7", "2", "32"), ("z", "9", "", "")]
    assert "Resin" not in rows[0]


def test_a_column_that_counts_the_steps_of_one_test_splits_nothing(ams):
    steps = "".join(f"{i // 40},{line}" for i, line in enumerate(
        lines("{t},{mm},{n}").splitlines(True)))
    write("a.csv", "Step,Time (s),Travel (mm),Load (N)\n" + steps)
    assert numbers(ams.rows("tensile", "a.csv", *SIZES), "uts_mpa") == [40]


def test_a_sheet_without_ids_is_matched_by_the_columns_that_it_shares(ams):
    write("a.csv", long_table("Resin,Plate,Travel (mm),Load (N)", "TAGS,{mm},{n}",
                              ["x,1", "x,2", "y,1"]))
    write("sizes.csv", "plate,resin,area\n1,y,10\n2,x,20\n1,x,40\n")
    rows = ams.rows("tensile", "a.csv", "--dimensions", "sizes.csv", "--gauge", 50)
    assert numbers(rows, "uts_mpa") == pytest.approx([30, 62, 128])
    assert "--id-column" in ams.error("tensile", plain("b.csv"), "--dimensions", "sizes.csv")


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, text in sheets.items():
        sheet = book.create_sheet(title.replace("_", " "))
        for row in csv.reader(text.splitlines()):
            sheet.append([float(c) if c[:1].isdigit() else c or None for c in row])
    book.save("a.xlsx")
    return "a.xlsx"


CURVE = "Travel,Load\nmm,N\n" + lines("{mm},{n}")
LONG = long_table("Resin,Specimen ID,Travel (mm),Load (N)", "TAGS,{mm},{n}", ["x,1", "y,1"])


@pytest.mark.parametrize("sheets, options, areas", [
    ({"Setup": "Width,10,mm\nThickness,2,mm", "Data": CURVE}, [], [20]),
    ({"Setup": "Width b,10,mm\nThickness h,2,mm", "Data": CURVE}, [], [20]),
    ({"Results": ",Width b,Thickness h\n,mm,mm\nB,10,1\nA,10,2", "A": CURVE, "B": CURVE}, [],
     [20, 10]),
    ({"Results": ",Name,S0\n,,mm²\n,B,10\n,A,20", "Values_A": CURVE, "Values_B": CURVE}, [],
     [20, 10]),
    ({"Results": "Width (mm),Thickness (mm)\n10,1\n10,3", "One": CURVE, "Two": CURVE}, [],
     [10, 30]),
    ({"Sizes": "Test,Resin,Specimen ID,Area (mm2)\nCompression,x,1,99\nTensile,y,1,20\n"
               "Tensile,x,1,10", "Compression": LONG, "Tensile": LONG}, ["--sheet", "Tensile"],
     [10, 20])],
    ids=["for all", "symbols", "symbols above", "by name", "in turn", "by tags"])
def test_sizes_are_found_on_other_sheets(ams, sheets, options, areas):
    rows = ams.rows("tensile", workbook(**sheets), "--gauge", 50, *options, "--table", "channels")
    assert numbers(rows, "area_mm2") == areas


def test_an_extensometer_and_the_crosshead_each_keep_their_length(ams):
    curve = "".join(f"{700 + 3 * float(mm) + float(n) / 2000},{n},{mm}\n"
                    for mm, n in csv.reader(lines("{mm},{n}").splitlines()))
    text = "Gauge length,50,mm\nCrosshead (mm),Force (N),Standard travel (mm)\n" + curve
    run = ["tensile", write("a.csv", text), "--area", 40]
    holds(ams.rows(*run)[0], {"modulus_mpa": 2000})
    assert "--gauge" in ams.error(*run, "--strain-column", "crosshead")
    write("a.csv", text.replace("Gauge length,50", "Grip separation,150"))
    done = ams(*run)
    assert "no_gauge" in done.stdout and "'Standard travel' is not known" in done.stderr
    (row,) = ams.rows(*run)
    assert (row["modulus_mpa"], row["yield_mpa"], row["uts_mpa"]) == ("", "", "40")
    holds(ams.rows(*run, "--gauge", 50)[0], {"modulus_mpa": 2000})


def test_names_of_several_words_between_spaces(ams):
    write("a.dat", "Ch 1 Displacement Ch 1 Force Time\nmm kN Sec\n" + lines("{mm} {kn} {t}"))
    (row,) = ams.rows("tensile", "a.dat", *SIZES, "--table", "channels")
    assert (row["force_column"], row["strain_column"]) == ("Ch 1 Force (kN)",
                                                           "Ch 1 Displacement (mm)")


RIGS = {"tensile": SIZES, "flexure": ["--span", 64, "--width", 10, "--thickness", 4],
        "compression": ["--area", 40, "--height", 50]}


@pytest.mark.parametrize("start, right", [
    ("Test: EM Flexure (3-Point Bend)\nTravel (mm),Load (N)", "flexure"),
    ("Prüfart,Biegeversuch\nTravel (mm),Load (N)", "flexure"),
    ("Flexure extension (mm),Flexure load (N)", "flexure"),
    ("Compressive displacement (mm),Force (N)", "compression"),
    ("Material,compression moulded blend\nTensile displacement (mm),Force (N)", "tensile"),
    ("Material,compression set foam\nOperator,Bender\nTravel (mm),Load (N)", None)])
def test_the_wrong_verb_is_refused_and_the_right_one_named(ams, start, right):
    write("a.csv", start + "\n" + lines("{mm},{n}"))
    for verb, rig in RIGS.items():
        if right not in (verb, None):
            assert f"use {right}" in ams.error(verb, "a.csv", *rig)
            rig = [*rig, "--check-test", "off"]
        assert len(ams.rows(verb, "a.csv", *rig)) == 1


def test_a_bent_bar_is_known_by_its_softness(ams):
    points = [(d / 10, 150 * math.sin(d / 64)) for d in range(110)] + [(11, 0)]
    run = ["tensile", "a.csv", "--width", 10, "--thickness", 4, "--gauge", 64]
    write("a.csv", "Travel (mm),Load (N)\n" + "".join(f"{d},{n}\n" for d, n in points))
    assert "suspect_test" in ams.rows(*run)[0]["flags"] and "use flexure" in ams(*run).stderr
    write("a.csv", "Travel (mm),Load (N)\n" + "".join(f"{-d},{-n}\n" for d, n in points))
    assert "use flexure" in ams.error(*run)
    holds(ams.rows(*run, "--check-test", "off")[0], {"uts_mpa": 3.75})


def test_a_four_point_file_needs_its_noses(ams):
    text = "Test,4-point bend\nSupport span,64,mm\nWidth,10,mm\nThickness,4,mm\n"
    assert "--load-span" in ams.error("flexure", write("a.csv", text + CURVE))
    (row,) = ams.rows("flexure", write("a.csv", text + "Loading span,32,mm\n" + CURVE))
    holds(row, {"strength_mpa": 3 * 1600 * 64 / (4 * 10 * 16)})


def test_each_specimen_has_its_own_height_and_mass(ams, cases):
    write("sizes.csv", "specimen,width,thickness,height,mass (g)\nlattice,30,30,30,8.1\n")
    (row,) = ams.rows("compression", cases / "lattice.csv", "--dimensions", "sizes.csv")
    holds(row, {"sea_j_g": 3.09 / 0.3})


def test_flexure_refuses_a_crushed_specimen_that_the_file_does_not_name(ams):
    loads = [min(400 * mm, 200) + 30 * max(mm - 15, 0) ** 2 for mm in (i / 20 for i in range(400))]
    pathlib.Path("a.csv").write_text("Travel (mm),Force (N)\n" + "".join(
        f"{i / 20},{load}\n" for i, load in enumerate(loads)))
    bar = "flexure", "a.csv", "--span", 64, "--width", 10, "--thickness", 4
    assert "use compression" in ams.error(*bar) and ams.rows(*bar, "--check-test", "off")


def test_a_crushed_specimens_chart_shows_its_plateau(ams, cases):
    ams("compression", cases / "lattice.csv", "--area", 900, "--height", 30, "--charts", "out")
    (chart,) = pathlib.Path("out").glob("*lattice.svg")
    assert all(word in chart.read_text() for word in ("plateau", "densification", "strength"))
