"""Tables in memory are read as what they hold, or refused."""
import datetime
import decimal
import pickle

import numpy as np
import pandas as pd
import pytest

import amsurrogate as ams


def cells(table):
    return {name: [None if x != x else x for x in column] for name, column in table.items()}


@pytest.mark.parametrize("values, expected", [
    ([1, None, 2.5, np.nan, pd.NA], [1, None, 2.5, None, None]),
    (["a", None, np.nan, pd.NA, ""], ["a", None, None, None, None]),
    (["none", 1, 2.5], ["none", "1", "2.5"]),
    (["0.2", " 3 "], [0.2, 3]),
    ([True, False], ["True", "False"]),
    (np.array([True, False]), ["True", "False"]),
    (pd.array([True, None], dtype="boolean"), ["True", None]),
    (pd.array([1, None], dtype="Int64"), [1, None]),
    (pd.array(["é", None], dtype="string"), ["é", None]),
    (pd.Categorical(["b", None, "a"]), ["b", None, "a"]),
    (pd.Categorical([30, 10]), [30, 10]),
    (pd.cut([1, 9], [0, 5, 10]), ["(0, 5]", "(5, 10]"]),
    (np.array([0.1, np.nan], dtype=np.float32), [0.1, None]),
    (pd.array([0.1, None], dtype="Float32"), [0.1, None]),
    (np.array([1.5, 2], dtype=">f8"), [1.5, 2]),
    ([decimal.Decimal("0.1")], [0.1]),
    (np.array([b"PLA"]), ["PLA"]),
    (pd.to_datetime(["2024-03-01", None]), ["2024-03-01", None]),
    ([datetime.date(2024, 3, 1)], ["2024-03-01"]),
    (np.ma.array([1.0, 2.0], mask=[False, True]), [1, None]),
])
def test_a_column(values, expected):
    assert cells(ams.read({"x": values})) == {"x": expected}
    assert cells(ams.read(pd.DataFrame({"x": values}))) == {"x": expected}


@pytest.mark.parametrize("data", [
    {"a": [1, 2], "b": "x"},
    {"a": range(1, 3), "b": (label for label in "xx")},
    [{"a": 1, "b": "x"}, {"b": "x", "a": 2}],
    np.array([(1, "x"), (2, "x")], dtype=[("a", int), ("b", "U1")]),
    pd.DataFrame({"a": [1, 2], "b": "x"}, index=[7, 3]),
    pd.DataFrame({"a": [1, 2], "b": "x"}).set_index("b"),
    pd.DataFrame({"a": [1, 2], "b": "x"}).set_index(["a", "b"]),
    pd.DataFrame({"a": [1, 2], "b": "x"}).set_index("b", drop=False),
])
def test_a_table(data):
    assert cells(ams.read(data)) == {"a": [1, 2], "b": ["x", "x"]}


def test_names_that_are_not_text():
    numbers = np.random.default_rng(0).random((12, 3))
    for data in numbers, pd.DataFrame(numbers), numbers.tolist():
        fitted = ams.fit(data, kind="linear", factors=[0, 1], targets=2)
        assert (fitted.factors, fitted.targets) == (("0", "1"), ("2",))
    nested = pd.DataFrame([[1, 2]], columns=pd.MultiIndex.from_tuples([("a", ""), ("b", "mean")]))
    assert list(ams.read(nested)) == ["a", "b_mean"]


def test_a_repeated_name_is_kept_and_never_chosen_silently(model, frame):
    twice = pd.concat([frame, frame.rings + 1], axis=1)
    assert list(ams.read(twice).to_pandas()) == list(twice)
    with pytest.raises(KeyError, match="2 columns are named 'rings'"):
        ams.read(twice)["rings"]
    with pytest.raises(ams.DataError, match="2 columns named 'rings'"):
        model.evaluate(twice)


def test_a_categorical_of_numbers_is_a_category(frame):
    coded = frame.astype({"rings": "category", "weight_g": "category"})
    options = {"kind": "ridge", "factors": "fiber_layers:rings", "targets": "uts_mpa"}
    expected = ams.fit(frame, categorical=["fiber_layers", "rings"], **options)
    assert list(expected.levels) == ["fiber_layers", "rings"]
    for data in coded, ams.read(coded):
        fitted = ams.fit(data, categorical="fiber_layers", **options)
        assert fitted.levels == expected.levels
        np.testing.assert_array_equal(fitted.evaluate(coded), expected.evaluate(frame))


def test_a_frame_is_read_as_its_own_csv_file(frame):
    frame = frame.assign(dried=frame.rings > 1, day=pd.Timestamp("2024-03-01"))
    frame.loc[3, "uts_mpa"] = frame.loc[5, "fiber"] = None
    frame.to_csv("data.csv", index=False)
    assert ams.read(frame) == ams.read("data.csv")
    dropped = ams.dataset(frame, factors="fiber,dried", targets="uts_mpa")["dropped"]
    assert list(dropped["row"]) == [4, 6]


def test_read_takes_the_options_of_a_file(tmp_path):
    (tmp_path / "é.csv").write_bytes("größe;b\n1,5;2\n".encode("cp1252"))
    assert cells(ams.read("é.csv", encoding="windows-1252")) == {"größe": [1.5], "b": [2]}


@pytest.mark.parametrize("data, error, message", [
    ({"a": [1, 2], "b": [1]}, ams.DataError, "column 'b' has 1 rows, but the table has 2"),
    ({"a": [1, np.inf]}, ams.DataError, "row 2, column 'a' is infinite"),
    ({"a": [1j]}, ams.DataError, "row 1, column 'a' is 1j"),
    ({"a": pd.to_timedelta(["1h"])}, ams.DataError, "column 'a' is a duration"),
    ({"a": [[1], [2]]}, TypeError, "row 1, column 'a' holds a list"),
    ({"a": {0: 1.5}}, TypeError, "column 'a' is a dict"),
    ({"a": np.ones((2, 2))}, ams.DataError, "column 'a' has the shape"),
    ({"a": ["x\0y"]}, ValueError, "column 'a' holds a NUL"),
    ({"a": [b"\xff"]}, ams.DataError, "row 1, column 'a' is not UTF-8"),
    ({"a": pd.Series([1, 2]), "b": pd.Series([1, 2], [1, 0])}, ams.DataError, "different indexes"),
    ([[1, 2], [3]], ams.DataError, "rows of equal length"),
    (np.ones(3), ams.DataError, "Reshape"),
    (None, TypeError, "not NoneType"),
])
def test_a_bad_table_is_refused(data, error, message):
    with pytest.raises(error, match=message):
        ams.read(data)


def test_the_encoding_of_curves_is_not_that_of_the_run_sheet(tmp_path):
    points = "".join(f"{i / 50},{i * 10}\n" for i in range(100))
    (tmp_path / "a.csv").write_text("Strain (%),Force (N)\n" + points, encoding="utf-16")
    (tmp_path / "runs.csv").write_text("specimen,Düse\na,0.4\n", encoding="utf-8")
    assert "Düse" in ams.tensile("a.csv", encoding="UTF-16", runs="runs.csv", area=40).table


def saved(table):
    table.save("saved.csv")
    return "saved.csv"


@pytest.mark.parametrize("copy", [
    lambda table: table, ams.Table.to_pandas, dict, saved,
    lambda table: pickle.loads(pickle.dumps(table)),
    lambda table: {"specimen": ["007"], "width": ["0.5 in"], "thickness": ["0.125 in"]},
], ids=["itself", "pandas", "dict", "csv", "pickle", "cells"])
def test_a_sheet_in_inches_means_the_same_after_any_copy(copy, tmp_path):
    (tmp_path / "sizes.csv").write_text("specimen,width,thickness\n,in,in\n007,0.5,0.125\n")
    strain = np.linspace(0, 2, 100)
    np.savetxt("007.csv", np.c_[strain, 500 * strain], delimiter=",", comments="",
               header="Strain (%),Force (N)")
    tested = ams.tensile("007.csv", dimensions=copy(ams.read("sizes.csv")))
    assert tested.table["uts_mpa"] == pytest.approx([1000 / (12.7 * 3.175)])


def test_reading_tells_what_it_left_out(tmp_path):
    (tmp_path / "data.csv").write_text("specimen,y\na,1\nb,3\nMean,2\n")
    with pytest.warns(ams.ResultWarning, match="summary_rows"):
        assert ams.read("data.csv").rows == 2
