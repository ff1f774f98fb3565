import pandas as pd
import pytest

from eigenvote.errors import InputError
from eigenvote.io.expression import read_expression


@pytest.fixture
def numbered(intensities, sheet):
    """Samples named 1 to 24, and their sheet in reverse."""
    ids = pd.Index([str(n) for n in range(1, 25)], name="sample")
    return intensities.set_axis(ids), sheet[["label"]].set_axis(ids)[::-1].reset_index()


@pytest.mark.parametrize("rows", [24, 20])
@pytest.mark.parametrize(
    ("counter", "heading"), [("", "sample"), ("", "array"), ("Unnamed: 0", "array"), ("patient", "sample")]
)
def test_a_column_that_counts_is_not_taken_for_numeric_samples(load, write, numbered, counter, heading, rows):
    values, table = numbered
    table = table[:rows].rename(columns={"sample": heading})
    table.insert(0, counter, range(1, rows + 1))
    labels = load(expression=values, samples=write(table.to_csv(index=False)), label="label").labels
    assert labels.dropna().to_dict() == table.set_index(heading)["label"].to_dict()


def test_rival_columns_of_ids_are_refused(load, write, numbered):
    values, table = numbered
    path = write(table.rename(columns={"sample": "array"}).assign(run=range(1, 25)).to_csv(index=False))
    with pytest.raises(InputError, match=r"'array', 'run' could each hold the ids.*`sample_column`"):
        load(expression=values, samples=path, label="label")
    assert load(expression=values, samples=path, label="label", sample_column="array").labels["1"] == "case"


def test_row_numbers_do_not_stand_in_for_ids_that_are_spelt_otherwise(load, write, numbered):
    values, table = numbered
    table.index += 1
    floats = write(table.astype({"sample": float}))
    assert load(expression=values, samples=floats, label="label").labels["1"] == "case"
    with pytest.raises(InputError, match="row numbers match the ids better than the column 'sample'"):
        load(expression=values, samples=write(table.assign(sample="P" + table["sample"])), label="label")


def test_row_names_that_are_the_ids_still_serve(load, write, numbered):
    values, table = numbered
    path = write(table.assign(grade=[1, 2, 3] * 8).rename(columns={"sample": ""}).to_csv(index=False))
    assert load(expression=values, samples=path, label="label").labels["1"] == "case"


@pytest.mark.parametrize("header", [",ID,symbol", "X,spot,name"])
def test_row_numbers_of_an_annotation_are_not_its_probes(load, write, header):
    values = pd.DataFrame([[5.5, 6.5, 7.5]], ["S1"], ["1", "2", "3"])
    cohort = load("test", expression=values, annotation=write(f"{header}\n1,3,A\n2,1,B\n3,2,C\n"))
    assert cohort.genes.to_dict() == {"1": "B", "2": "C", "3": "A"}


@pytest.mark.parametrize(
    "headings",
    [["", "X"], ["Unnamed: 0", "V1"], ["...1", "target_id"], ["index", "Row.names"], ["", "X", "external"]],
)
@pytest.mark.parametrize("turned", [False, True])
def test_row_numbers_before_the_ids_of_a_matrix_are_left_out(write, tmp_path, intensities, headings, turned):
    table = (intensities if turned else intensities.T).reset_index(names=headings[-1])
    for heading in headings[-2::-1]:
        table.insert(0, heading, range(3 * len(table), 0, -3))
    table.to_parquet(tmp_path / "table.parquet")
    for path in (write(table.to_csv(index=False)), tmp_path / "table.parquet"):
        pd.testing.assert_frame_equal(read_expression(path), intensities, check_names=False)


@pytest.mark.parametrize(
    "content",
    [
        ",about,S1\n7157,tumor protein p53,1.5\n2099,estrogen receptor 1,2.5\n",
        ",Description,S1\n7157,TP53,1.5\n2099,ESR1,2.5\n",
        ",kind,S1\n7157,coding,1.5\n2099,coding,2.5\n",
        ",ID,S1\n1,7157,1.5\n2,2099,2.5\n",
    ],
)
def test_real_numeric_ids_stay(write, content):
    assert read_expression(write(content)).to_dict("index") == {"S1": {"7157": 1.5, "2099": 2.5}}


def test_row_names_serve_beside_an_unrelated_accession(load, write, numbered):
    values, table = numbered
    table = table[::-1].assign(geo_accession=[f"GSM{900 + n}" for n in range(24)])
    path = write(table.rename(columns={"sample": ""}).to_csv(index=False))
    assert load(expression=values, samples=path, label="label").labels["1"] == "case"


def test_numbers_that_start_far_from_one_are_ids(write, intensities):
    table = intensities.T.reset_index(names="clone").set_axis(range(150_000, 150_300))
    assert read_expression(write(table)).columns[0] == "150000"


def test_biomarts_coordinates_are_no_samples(write):
    content = "gene,chromosome_name,start_position,S1\nTP53,17,7661779,1.5\nAR,X,67544021,2.5\n"
    assert read_expression(write(content)).index.tolist() == ["S1"]
