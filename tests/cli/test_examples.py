"""The papers' examples run to their end, and print the figures that can be checked."""
import subprocess

import pytest


@pytest.mark.parametrize("program, files, expected", [
    ("paper_wood_taguchi", ["pla_wood_l25.csv"], ["L25", "63.67", "22.24", "adaboost", "median"]),
    ("paper_se_wdnn", ["cfrc_space.csv", "cfrc_155.csv"], ["simulated", "p_seeds", "gate_means"]),
    ("paper_izod_ensemble", ["pla_izod_l27.csv"], ["10.621", "5.058", "SIMULATED"]),
])
def test_a_papers_protocol_runs(root, build, program, files, expected):
    printed = subprocess.check_output([build / "examples" / program, *files], cwd=root / "examples",
                                      text=True)
    assert [phrase for phrase in expected if phrase not in printed] == []
