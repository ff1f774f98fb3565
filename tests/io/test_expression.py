import gzip

import numpy as np
import pandas as pd
import pytest

from eigenvote.errors import InputError
from eigenvote.io import grid
from eigenvote.io.expression import read_expression

CLEAN = "gene\t01\t02\t03\nTP53\t1.5\t-2.25\t3\nESR1\t\t0.5\t6\n007\t7\t8\t1234.5\nKRT5\t0\t1\t2\n"
VALUES = [[1.5, -2.25, 3], [np.nan, 0.5, 6], [7, 8, 1234.5], [0, 1, 2]]
EXPECTED = pd.DataFrame(VALUES, ["TP53", "ESR1", "007", "KRT5"], ["01", "02", "03"]).T


def assert_expected(path, **options):
    pd.testing.assert_frame_equal(read_expression(path, **options), EXPECTED, check_names=False)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\t", ","),
        CLEAN.replace("\t", ";").replace(".", ","),
        CLEAN.replace(".", ","),
        CLEAN.replace("\t\t", "\tNA\t").replace("\t", " "),
        CLEAN.replace("\t\t", "\tnull\t"),
        CLEAN.replace("\t\t", "\t#N/A\t"),
        CLEAN.replace("1234", "1,234").replace("-", "\u2212"),
        CLEAN.replace("\t", " \t "),
        CLEAN.replace("\n", "\t\n"),
        CLEAN.replace("\n", "\n\n\t\t\t\n"),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.removeprefix("gene\t"),
        CLEAN.removeprefix("gene"),
        "Table S1\t\t\t\n\nNormalised values\n" + CLEAN,
        CLEAN + "Total\t8.5\t7.25\t1245.5\nSource: our laboratory\n",
        CLEAN.rstrip("\n"),
        gzip.compress(CLEAN.encode()),
        EXPECTED.rename_axis("sample").to_csv(),
        EXPECTED.T.rename_axis("gene").reset_index().to_csv(),
        EXPECTED.T.assign(gene=EXPECTED.columns).to_csv(index=False),
        EXPECTED.T.assign(description="a gene, of sorts", Length=900).to_csv(),
    ],
)
def test_a_matrix_reads_the_same_however_it_was_saved(write, content):
    assert_expected(write(content))


def test_workbooks_and_parquet(tmp_path):
    EXPECTED.T.to_excel(tmp_path / "values.xlsx", startrow=1)
    EXPECTED.T.to_parquet(tmp_path / "index.parquet")
    EXPECTED.rename_axis("sample").reset_index().to_parquet(tmp_path / "rows.parquet")
    for path in tmp_path.iterdir():
        assert_expected(path)


def test_chunks_join_up_whether_clean_or_not(write, intensities, monkeypatch):
    monkeypatch.setattr(grid, "CHUNK_CHARACTERS", 1000)
    text = intensities.T.to_csv(sep="\t").replace("\nG250", "\nA note\nG250")
    pd.testing.assert_frame_equal(read_expression(write(text)), intensities, check_names=False)


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize(
    ("samples", "features"),
    [
        ([f"GSM{n}" for n in range(50)], [f"x{n}" for n in range(40)]),
        ([f"x{n}" for n in range(50)], [f"{n}_s_at" for n in range(40)]),
        ([f"x{n}" for n in range(50)], [a + b + "1" for a in "ABCDEFGH" for b in "KLMNO"]),
        ([f"x{n}" for n in range(5)], [f"y{n}" for n in range(40)]),
    ],
)
def test_orientation_is_told_from_the_ids_before_the_shape(write, samples, features, transposed):
    frame = pd.DataFrame(0.5, samples, features)
    assert list(read_expression(write(frame.T if transposed else frame)).index) == samples


def test_orientation_can_be_set(write):
    assert list(read_expression(write(CLEAN), samples_in="rows").index) == list(EXPECTED.columns)


def test_one_sample_keeps_its_numeric_name(write):
    assert read_expression(write("probe\t01005\nA\t1\nB\t2\n")).to_dict("index") == {
        "01005": {"A": 1, "B": 2}
    }


def test_thousands_separators_in_counts(write):
    assert read_expression(write("gene\tS1\nA\t1,234\nB\t567\n")).iloc[0].tolist() == [1234, 567]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.replace("0.5", "high"), "'high' in row 'ESR1', column '02'"),
        (CLEAN[:-4], "row of 'KRT5' has 3 cells"),
        (CLEAN.split("\n", 1)[1], "starts with values"),
        (CLEAN.split("\n")[0], "no values"),
        ("gene\tS1\nA\t1,234\nB\t5,678\n", "decimals or thousands"),
        ("gene;S1\nA;1.234\nB;567\n", "decimals or thousands"),
        ("a,b,c\n1.5,2,3\n2.5,3,4\n", "has no ids"),
        ("sample,label\nS1,AML\n", "no columns of numbers"),
    ],
)
def test_a_doubtful_matrix_is_refused_with_its_cause(write, content, cause):
    with pytest.raises(InputError, match=cause):
        read_expression(write(content))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.tsv: No such file"):
        read_expression(tmp_path / "absent.tsv")


@pytest.mark.parametrize("cohort", ["mile", "sotiriou", "metabric_discovery"])
def test_real_tables_read_as_pandas_reads_them(shared_data, cohort):
    path = shared_data / cohort / "expression.tsv.gz"
    expected = pd.read_csv(path, sep="\t", index_col=0, dtype={"probe": "str"}).T
    pd.testing.assert_frame_equal(read_expression(path), expected, check_names=False)
