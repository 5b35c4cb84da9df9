"""What the command writes, what it will not write over, and how it reads the sheets of options."""
import pathlib
import resource
import subprocess

import pytest

COLUMNS = ["--factors", "layer_height_mm:speed_mm_s", "--targets", "uts_mpa"]
QUICK = ["--kind", "ridge", "--goals", "max uts_mpa"]


@pytest.fixture
def wood(root):
    return root / "examples" / "pla_wood_l25.csv"


def fill_first_run(path):
    header, first, *rest = pathlib.Path(path).read_text().splitlines()
    text = "\n".join([header, first + "31.5", *rest])
    pathlib.Path(path).write_text(text)
    return text


def test_a_run_sheet_is_replaced_only_while_it_is_blank(ams, root):
    design = ["design", root / "examples" / "fdm_space.csv", "--runs", 12, "--out", "runs.csv"]
    ams(*design)
    ams(*design, "--seed", 1)
    filled = fill_first_run("runs.csv")
    assert "erase the column 'result' of runs.csv" in ams.error(*design)
    assert pathlib.Path("runs.csv").read_text() == filled


def test_a_study_spares_its_next_runs_once_they_are_filled_in(ams, wood):
    study = ["study", wood, *COLUMNS, *QUICK, "--out", "study"]
    ams(*study)
    ams(*study)
    filled = fill_first_run("study/next_runs.csv")
    assert "'uts_mpa' of study/next_runs.csv" in ams.error(*study)
    assert pathlib.Path("study/next_runs.csv").read_text() == filled


def test_a_study_spares_a_file_that_it_did_not_write(ams, wood, tmp_path):
    (tmp_path / "scores.csv").write_text("mine")
    message = ams.error("study", wood, *COLUMNS, *QUICK, "--out", ".")
    assert "scores.csv would be replaced" in message
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"scores.csv": "mine"}


def test_a_sheet_is_read_with_options_of_its_own(ams, wood, tmp_path):
    space = "layer_height_mm,nozzle_temp_c,speed_mm_s\n0.1..0.3,190..210,40..60\n"
    (tmp_path / "space.csv").write_text(space, encoding="utf-16")
    fit = ["fit", wood, *COLUMNS, "--kind", "linear", "--space", "space.csv"]
    assert "--space-options" in ams.error(*fit)
    assert ams.rows(*fit, "--space-options", "encoding=UTF-16")[0]["target"] == "uts_mpa"
    assert "unknown option" in ams.error(*fit[:-2], "--space-options", "header=1", status=2)


def test_the_offered_line_leaves_out_a_run_sheets_bookkeeping(ams, tmp_path):
    rows = [f"S{i},{i * 5 % 12},{i % 2},{i % 3},{i % 4},{i * i},lab" for i in range(12)]
    (tmp_path / "d.csv").write_text("\n".join(["specimen,run,block,x,x,y,source", *rows]))
    assert "--factors '#4','#5' --targets y\n" in ams.error("fit", "d.csv", status=2)


def test_an_exported_model_compiles_and_predicts(ams, wood, tmp_path):
    ams("fit", wood, *COLUMNS, "--out", "m.json")
    ams("export", "m.json", "--name", "uts", "--out", "uts.c")
    assert ams("export", "m.json", "--name", "uts").stdout == (tmp_path / "uts.c").read_text()
    first = ams.rows("predict", "m.json", wood)[0]
    setting = ", ".join(first[name] for name in ["layer_height_mm", "nozzle_temp_c", "speed_mm_s"])
    (tmp_path / "main.c").write_text(f"""#include "uts.c"
        #include <stdio.h>
        int main(void) {{ double x[] = {{{setting}}}, y; uts_predict(x, &y); printf("%f", y); }}""")
    subprocess.run(["gcc", "-std=c99", "main.c", "-lm"], check=True)
    assert float(subprocess.check_output(["./a.out"])) == pytest.approx(float(first["uts_mpa"]))
    assert "no tables" in ams.error("export", "m.json", "--format", "csv", status=2)


def contents_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def on_a_full_disk(ams, room, *words):
    """Runs the command where no file can grow beyond `room` bytes."""
    done = subprocess.run(
        [ams.path, *map(str, words)], capture_output=True, text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert (done.returncode, "File too large" in done.stderr) == (1, True), done.stderr


def test_a_full_disk_leaves_each_verbs_old_file(ams, root, wood, tmp_path):
    ams("fit", wood, *COLUMNS, "--kind", "linear", "--out", "model.json")
    for words in [("fit", wood, *COLUMNS, "--kind", "ridge", "--out"),
                  ("export", "model.json", "--out"),
                  ("predict", "model.json", wood, "--out"),
                  ("taguchi", wood, *COLUMNS, "--report"),
                  ("design", root / "examples" / "fdm_space.csv", "--out")]:
        ams(*words, words[0])
        before = contents_of(tmp_path)
        on_a_full_disk(ams, 100, *words, words[0], "--seed", 1)
        assert contents_of(tmp_path) == before


@pytest.mark.parametrize("room", [100, 2000, 30000])
def test_a_full_disk_leaves_each_file_of_a_study_whole(ams, wood, tmp_path, room):
    study = ["study", wood, *COLUMNS, *QUICK, "--out", "."]
    (tmp_path / "notes.txt").write_text("mine")
    ams(*study)
    old = contents_of(tmp_path)
    on_a_full_disk(ams, room, *study, "--seed", 1)
    left = contents_of(tmp_path)
    ams(*study, "--seed", 1)
    new = contents_of(tmp_path)
    assert left.keys() == old.keys() and new != old and new[tmp_path / "notes.txt"] == b"mine"
    assert all(left[path] in (old[path], new[path]) for path in left)


def test_standard_output_can_be_named_when_it_is_added_to_a_file(ams, wood, tmp_path):
    words = ["taguchi", wood, *COLUMNS]
    (tmp_path / "log").write_text("earlier\n")
    with open("log", "a") as log:
        subprocess.run([ams.path, *words, "--out", "/dev/stdout"], stdout=log, check=True)
    assert (tmp_path / "log").read_text() == "earlier\n" + ams(*words, "--format", "csv").stdout


def test_an_input_is_not_replaced_through_a_link(ams, wood, tmp_path):
    (tmp_path / "data.csv").write_bytes(wood.read_bytes())
    (tmp_path / "soft").symlink_to("data.csv")
    (tmp_path / "hard").hardlink_to("data.csv")
    for link in ("soft", "hard"):
        assert "replace the input" in ams.error("taguchi", "data.csv", *COLUMNS, "--out", link)
