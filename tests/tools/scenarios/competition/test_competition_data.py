import numpy as np
import pandas as pd
import pytest

from alphasieve.schemas.errors import DataError, FormulaError, TrainingDataError, UsageError
from alphasieve.tools.scenarios.competition.encoding import computed, terms_of
from alphasieve.tools.scenarios.competition.submission import check_destination, layout_for
from alphasieve.tools.scenarios.competition.text_table import formula_name
from tests.contests import houses, laid_out, opened

HOUSES = houses(160)
IDS = HOUSES["Id"][-60:]


def test_columns_are_told_apart_and_what_cannot_be_used_is_named(tmp_path):
    laid_out(tmp_path, HOUSES.assign(tax=HOUSES["price"] / 9, flat=1, pool=HOUSES["Id"] % 2 == 0))
    test = pd.read_csv(tmp_path / "test.csv", dtype=str).drop(columns="tax")
    test.loc[3, "Area (m²)"] = "big"
    test.to_csv(tmp_path / "test.csv", index=False)
    contest, table = opened(tmp_path)
    parts = {"sold", "sold_month", "sold_day", "sold_weekday", "sold_hour"}
    assert set(table.numbers) == {"Area_m2", "pool", *parts}
    assert (set(table.categories), contest.ids) == ({"agent", "district"}, ["Id"])
    assert table.numbers["sold_month"].tolist() == HOUSES["sold"][:100].dt.month.tolist()
    assert np.isnan(contest.test_table().numbers["Area_m2"][3])
    absent, stray = contest.warnings()
    assert "tax" in absent
    assert "row 5, column 'Area (m²)': 'big' is no number" in stray


@pytest.mark.parametrize(
    "saved",
    [
        {"sep": ";", "decimal": ",", "date_format": "%d.%m.%Y", "encoding": "utf-8-sig"},
        {"sep": "\t", "encoding": "utf-16", "lineterminator": "\r\n", "na_rep": "NA"},
        {"quoting": 1, "date_format": "%m/%d/%Y", "na_rep": "?"},
    ],
)
def test_a_file_saved_another_way_gives_the_same_rows(tmp_path, saved):
    laid_out(tmp_path, HOUSES)
    clean = opened(tmp_path)[1]
    HOUSES[:100].iloc[:, ::-1].to_csv(tmp_path / "train.csv", index=False, **saved)
    table = opened(tmp_path)[1]
    pd.testing.assert_frame_equal(table.numbers, clean.numbers)
    assert (table.target.tolist(), table.units.tolist()) == (
        clean.target.tolist(),
        clean.units.tolist(),
    )


@pytest.mark.parametrize("name", ["Train.csv.zip", "train.csv.gz", "train.parquet", "train.xlsx"])
def test_a_packed_file_gives_the_same_rows(tmp_path, name):
    laid_out(tmp_path, HOUSES)
    clean, train = opened(tmp_path)[1], HOUSES[:100]
    (tmp_path / "train.csv").unlink()
    save = {"parquet": train.to_parquet, "xlsx": train.to_excel}.get(name[6:], train.to_csv)
    save(tmp_path / name, index=True)
    table = opened(tmp_path)[1]
    pd.testing.assert_frame_equal(table.numbers, clean.numbers)
    pd.testing.assert_frame_equal(table.categories, clean.categories)
    assert table.target.tolist() == clean.target.tolist()


def test_odd_spaces_and_wide_letters_make_no_new_category(tmp_path):
    agents = ["agent 1", "agent\N{NO-BREAK SPACE}1", "agent \uff11", "agent 2"] * 40
    laid_out(tmp_path, HOUSES.assign(agent=agents))
    assert set(opened(tmp_path)[1].categories["agent"]) == {"agent 1", "agent 2"}


def test_a_plain_file_wins_over_its_archive_and_other_rivals_are_named(tmp_path):
    laid_out(tmp_path, HOUSES)
    HOUSES[:40].to_csv(tmp_path / "train.csv.zip", index=False)
    HOUSES[:50].to_parquet(tmp_path / "train.parquet")
    assert len(opened(tmp_path)[1]) == 100
    (tmp_path / "train.csv").unlink()
    with pytest.raises(DataError, match=r"train\.csv\.zip, train\.parquet.*Keep one"):
        opened(tmp_path)


def test_a_file_from_excel_on_windows_is_read_with_a_warning(tmp_path):
    table = HOUSES.replace({"port": "côte"})
    laid_out(tmp_path, table)
    table[:100].to_csv(tmp_path / "train.csv", index=False, encoding="cp1252")
    contest, rows = opened(tmp_path)
    assert set(rows.categories["district"]) == {"north", "south", "côte"}
    assert ["read as cp1252" in warning for warning in contest.warnings()] == [True]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "Price"}, "Did you mean 'price'"),
        ({"target": "district"}, "row 2, column 'district'.* is no number"),
        ({"metric": "auc"}, "too many for auc"),
        ({"time": "agent"}, "is no date or number"),
    ],
)
def test_options_that_do_not_fit_the_table_are_refused(tmp_path, options, message):
    laid_out(tmp_path, HOUSES)
    with pytest.raises(DataError, match=message):
        opened(tmp_path, **options)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no rows|not a table"),
        (b"a,price\n", "no rows|not a table"),
        (b"a,price\n1,2\n3\n", "not a table"),
        (b"a,a,price\n1,2,3\n", "2 columns called 'a'"),
        (bytes(range(256)), "is not CSV|not a table"),
        (b"a,price\n1,2\nTotal,2\n", "row 3: this is a row of totals"),
        (b"a,price\n  \n1,2\n", "has 1 rows.* at least 30 rows"),
    ],
)
def test_a_file_that_is_no_table_is_refused(tmp_path, content, message):
    laid_out(tmp_path, HOUSES)
    (tmp_path / "train.csv").write_bytes(content)
    with pytest.raises((DataError, TrainingDataError), match=message):
        opened(tmp_path)


def test_any_header_has_a_name_and_formulas_read_one_row_alone(tmp_path):
    headers = ["Price ($)", "2nd floor", "class", "面積", "%", "a b"]
    names = ["Price", "x_2nd_floor", "x_class", "面積", "x_", "a_b_2"]
    assert [formula_name(header, {"a_b"}) for header in headers] == names
    laid_out(tmp_path, HOUSES)
    table = opened(tmp_path)[1]
    terms = terms_of({"side": "sqrt(Area_m2)", "wide": "where(side > 10, side, 0)"}, table)
    side = np.sqrt(HOUSES["Area (m²)"][:100])
    np.testing.assert_allclose(computed(terms, table.numbers)["wide"], side * (side > 10))
    for formula in ("lag(Area_m2, 1)", "rank(Area_m2)", "district * 2", "price", "Id"):
        with pytest.raises(FormulaError):
            terms_of({"f": formula}, table)


def written(folder, prediction, **rules):
    layout_for(opened(folder, **rules)[0]).write(np.array(prediction), folder / "out" / "s.csv")
    return pd.read_csv(folder / "out" / "s.csv", dtype=str)


def test_the_submission_has_the_samples_columns_and_order(tmp_path):
    ids = [f"{number:05}" for number in HOUSES["Id"]]
    sample = pd.DataFrame({"Predicted": 0, "Id": ids[:-61:-1]})
    laid_out(tmp_path, HOUSES.assign(Id=ids), sample=sample)
    out = written(tmp_path, IDS.to_numpy(float)[:, None])
    assert (list(out), out["Id"].tolist()) == (["Predicted", "Id"], sample["Id"].tolist())
    assert out["Predicted"].astype(float).tolist() == IDS[::-1].tolist()


@pytest.mark.parametrize(
    ("sample", "metric", "expected"),
    [
        (None, "logloss", {"Id": "101", "north": "0.1", "port": "0.7", "south": "0.2"}),
        (None, "accuracy", {"Id": "101", "district": "port"}),
        (
            {"Id": IDS, "is_south": 0, "is_north": 0, "is_port": 0},
            "auc",
            {"Id": "101", "is_south": "0.2", "is_north": "0.1", "is_port": "0.7"},
        ),
        ({"Row": range(1, 61), "Label": "x"}, "accuracy", {"Row": "1", "Label": "port"}),
    ],
)
def test_classes_go_into_the_columns_that_name_them(tmp_path, sample, metric, expected):
    laid_out(tmp_path, HOUSES, "district", sample and pd.DataFrame(sample))
    out = written(tmp_path, [[0.1, 0.7, 0.2]] * 60, target="district", metric=metric)
    assert list(out.iloc[0].items()) == list(expected.items())


@pytest.mark.parametrize(
    ("labels", "column", "expected"),
    [
        ((False, True), "won", "0.8"),
        (("Yes", "no"), "won", "0.8"),
        ((0, 1), "y_0", "0.8"),
        (("N", "Y"), "Approved_Y_N", "0.8"),
        (("fraud", "sound"), "is_fraud", "0.2"),
    ],
)
def test_of_two_classes_the_later_or_the_named_is_given(tmp_path, labels, column, expected):
    sample = pd.DataFrame({"Id": IDS, column: 0.5})
    laid_out(tmp_path, HOUSES.assign(won=labels * 80), "won", sample)
    assert opened(tmp_path, "won", "auc")[0].classes == tuple(
        sorted(map(str, labels), key=str.lower)
    )
    assert written(tmp_path, [[0.2, 0.8]] * 60, target="won", metric="auc")[column][0] == expected


@pytest.mark.parametrize(
    ("sample", "message"),
    [
        ({"Id": IDS + 1, "price": 0}, "has no row for '161'"),
        ({"Id": IDS, "price": 0, "rent": 0}, "needs one column"),
        ({"price": [0, 0]}, "no id to match"),
    ],
)
def test_a_sample_of_another_competition_is_refused(tmp_path, sample, message):
    laid_out(tmp_path, HOUSES, sample=pd.DataFrame(sample))
    with pytest.raises(DataError, match=message):
        layout_for(opened(tmp_path)[0])


def test_no_input_is_overwritten_under_any_name(tmp_path):
    laid_out(tmp_path, HOUSES, sample=pd.DataFrame({"Id": IDS, "price": 0}))
    (tmp_path / "link.csv").symlink_to(tmp_path / "test.csv")
    for name in ("train.csv", "sample_submission.csv", "link.csv", ".", "train.csv/out.csv"):
        with pytest.raises(UsageError, match="out="):
            check_destination(tmp_path / name, opened(tmp_path)[0])


def test_a_column_withheld_as_na_counts_as_absent(tmp_path):
    laid_out(tmp_path, HOUSES.assign(tax=HOUSES["price"] / 9))
    test = pd.read_csv(tmp_path / "test.csv", dtype=str).assign(tax="NA")
    test.to_csv(tmp_path / "test.csv", index=False)
    contest, table = opened(tmp_path)
    assert "tax" not in table.numbers
    assert "tax" in next(contest.warnings())


def test_semicolons_on_many_lines_of_a_cell_do_not_split_the_rows(tmp_path):
    table = pd.DataFrame({"code": [f"a = {n};\nb = 2;\nc = 3;\nd" for n in range(120)]})
    laid_out(tmp_path, table.assign(size=np.arange(120.0), price=np.arange(120.0) % 7))
    competition, _ = opened(tmp_path)
    assert competition.inputs == ["code", "size"]
