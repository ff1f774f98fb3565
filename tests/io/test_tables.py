import gzip

import pandas as pd
import pytest

from eigenvote.errors import InputError
from eigenvote.io.tables import read_table

CLEAN = "sample,label,age\n007,AML,61\n008,MDS,\n009,AML,70\n"
EXPECTED = {"sample": ["007", "008", "009"], "label": ["AML", "MDS", "AML"], "age": ["61", "", "70"]}


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",\n", ",NA\n").replace(",", " "),
        CLEAN.replace(",\n", ",null\n"),
        CLEAN.replace(",\n", "\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\r\n"),
        CLEAN.replace("\n", "\n\n,,\n"),
        "\ufeff" + CLEAN,
        "#" + CLEAN,
        "#Sample Identifier,Diagnosis,Age\n#STRING,STRING,NUMBER\n" + CLEAN,
        "My cohort,,\nExported on Monday, by hand\n" + CLEAN,
        "Who,,Findings\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        gzip.compress(CLEAN.encode()),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(write, content):
    assert read_table(write(content)).fillna("").to_dict("list") == EXPECTED


def test_a_workbook_is_read_from_its_fullest_sheet(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"About": ["a cohort"]}).to_excel(book, sheet_name="cover", index=False)
        pd.DataFrame(EXPECTED | {"age": [61, None, 70]}).to_excel(
            book, sheet_name="all", index=False, startrow=2
        )
    assert read_table(tmp_path / "book.xlsx").fillna("").to_dict("list") == EXPECTED


def test_the_header_that_r_writes_is_one_field_short(write):
    table = read_table(write('"label"\n"S1"\t"AML"\n"S2"\t"MDS"\n'))
    assert table.to_dict("list") == {"": ["S1", "S2"], "label": ["AML", "MDS"]}


def test_without_a_header_the_first_row_is_data(write):
    assert read_table(write("# ids\nA 1\nB\nC\nD\n"), header=False)[0].tolist() == ["A 1", "B", "C", "D"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no table"),
        ("<!DOCTYPE html>\n<p>Are you a robot?", "web page"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (gzip.compress(CLEAN.encode())[:-9], "cut off"),
        (b"PK\x03\x04 not a workbook", "not a readable workbook"),
        (b"PAR1 not Parquet", "not a readable Parquet"),
        (CLEAN + "010,AML, relapsed,55\n", "row of '010' has 4 cells"),
    ],
)
def test_an_unusable_file_is_refused_with_its_cause(write, content, cause):
    with pytest.raises(InputError, match=cause):
        read_table(write(content))


def test_a_row_with_notes_beside_it_is_not_the_header(write):
    table = read_table(write("array,label,,,\nS1,a,,,\nS2,b,check,with,Anna\nS3,a,,,\n"))
    assert table["array"].tolist() == ["S1", "S2", "S3"]
