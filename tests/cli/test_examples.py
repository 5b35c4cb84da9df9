"""The tutorial and the papers' examples run to their end, and print what can be checked."""
import os
import re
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


def test_the_tutorial_finds_the_simulated_optimum(ams, root, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(ams.path.parent), prepend=os.pathsep)
    steps = re.findall(r"```sh\n(.*?)```", (root / "docs" / "command.md").read_text(), re.DOTALL)
    printed = subprocess.check_output(["sh", "-ec", "".join(steps)], text=True)
    assert "material = PLA, nozzle_temp_c = 220, speed_mm_s = 20" in printed
    assert float(re.search(r"PLA +215 +45 +(\S+)", printed)[1]) == pytest.approx(46.15, abs=0.7)
    assert (tmp_path / "next_runs.csv").read_text().count("\nS02") == 4
