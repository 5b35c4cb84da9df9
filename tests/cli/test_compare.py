"""Comparisons, with their tests worked out again by SciPy from the left-out predictions."""
import numpy as np
import pytest
from scipy import stats


@pytest.fixture
def compare(ams, root):
    def table(name, *words):
        return ams.rows("compare", root / "examples" / "cfrc_155.csv", "--factors", "plastic:rings",
                        "--targets", "uts_mpa,cost_usd", "--intervals", "off",
                        "--table", name, *words)
    return table


def mape(rows, **where):
    chosen = [row for row in rows if all(row[key] == str(value) for key, value in where.items())]
    return 100 * np.mean([abs(float(r["predicted"]) / float(r["measured"]) - 1) for r in chosen])


def test_seeds_and_both_t_tests_agree_with_scipy(compare):
    words = "--kinds wdnn,se_wdnn --epochs 8 --seeds 4 --repeats 1 --metric mape".split()
    left_out = [row for row in compare("out_of_fold", *words) if row["target"] == "uts_mpa"]
    kinds = ("wdnn", "se_wdnn")
    by_seed = np.array([[mape(left_out, kind=k, seed=i + 1) for i in range(4)] for k in kinds])
    by_fold = np.array([[mape(left_out, kind=k, fold=i + 1) for i in range(5)] for k in kinds])
    seeds = compare("seeds", *words)
    assert float(seeds[0]["mean"]) == pytest.approx(by_seed[0].mean())
    assert float(seeds[0]["sd"]) == pytest.approx(by_seed[0].std(ddof=1))

    tests = compare("tests", *words)
    assert [row["target"] for row in tests] == ["uts_mpa", "cost_usd", "(overall)"]
    paired = stats.ttest_rel(*by_seed)
    assert float(tests[0]["t_seeds"]) == pytest.approx(paired.statistic)
    assert float(tests[0]["p_seeds"]) == pytest.approx(paired.pvalue)
    gap = by_fold[0] - by_fold[1]
    corrected = gap.mean() / np.sqrt((1 / 5 + 1 / 4) * gap.var(ddof=1))
    assert float(tests[0]["p_corrected"]) == pytest.approx(2 * stats.t.sf(abs(corrected), 4))


def test_three_batches_give_nine_splits(ams, tmp_path):
    rows = [f"{x},{'ABC'[b]},{2 * x + b / 10}" for b in range(3) for x in range(1, 7)]
    (tmp_path / "d.csv").write_text("\n".join(["x,spool,y", *rows]))
    folds = ams.rows("compare", "d.csv", "--factors", "x", "--targets", "y", "--kinds", "linear",
                     "--batch-column", "spool", "--scheme", "cross_batch", "--table", "folds")
    errors = {row["fold"]: float(row["mae"]) for row in folds}
    assert len(errors) == 9
    assert errors["A to C"] == pytest.approx(0.2) and errors["A + B to C"] == pytest.approx(0.15)


def test_a_kind_that_fails_is_reported_and_the_rest_go_on(ams, tmp_path):
    (tmp_path / "d.csv").write_text("x,y\n" + "".join(f"{x},{x - 3}\n" for x in range(12)))
    words = ["compare", "d.csv", "--factors", "x", "--targets", "y", "--transform=log", "--kinds"]
    assert [row["verdict"] for row in ams.rows(*words, "gp,linear")] == ["failed", "good"]
    assert "the kind gp failed: 'y' is not always positive" in ams(*words, "gp,linear").stderr
    assert "no logarithm" in ams.error(*words, "gp")


def test_the_gate_has_weights_for_each_row_and_their_means(ams, root):
    data = root / "examples" / "cfrc_155.csv"
    fit = ["fit", data, "--factors", "plastic:rings", "--targets", "uts_mpa", "--out", "m.json"]
    ams(*fit, "--kind", "se_wdnn")
    rows = ams.rows("explain", "m.json", data, "--kind", "gate", "--table", "gate")
    weights = np.array([list(row.values())[1:] for row in rows], float)
    means = [float(row["mean"]) for row in ams.rows("explain", "m.json", "--kind", "gate")]
    assert weights.shape == (155, 64) and 0 <= weights.min() < 0.4 and 0.6 < weights.max() <= 1
    assert means == pytest.approx(weights.mean(0))
    ams(*fit, "--kind", "wdnn")
    assert "no gate" in ams.error("explain", "m.json", "--kind", "gate")
