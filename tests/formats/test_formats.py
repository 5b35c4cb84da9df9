"""Model files of every released format still load, and predict what they did when they were saved.

The files under tests/formats were fitted to simulated data. Never write them again.
"""
import csv
import pathlib

import pytest

FORMATS = pathlib.Path(__file__).resolve().parents[1] / "formats"
SAVED = [(path.parent, row) for path in sorted(FORMATS.glob("*/predictions.csv"))
         for row in csv.DictReader(path.read_text().splitlines())]


@pytest.mark.parametrize("folder, saved", SAVED, ids=[row["kind"] for _, row in SAVED])
def test_a_saved_model_predicts_as_it_did(ams, tmp_path, folder, saved):
    (tmp_path / "row.csv").write_text("material,speed,layer\nPETG,33,0.17\n")
    (row,) = ams.rows("predict", folder / f"{saved['kind']}.json", "row.csv")
    expected = {name: float(value) for name, value in saved.items() if name != "kind"}
    assert {name: float(row[name]) for name in expected} == pytest.approx(expected, rel=1e-5)


def test_every_kind_has_a_saved_model(ams):
    kinds = {row["kind"] for row in ams.rows("describe", "fit")}
    assert kinds and kinds == {row["kind"] for _, row in SAVED}
