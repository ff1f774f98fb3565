import zipfile

import numpy as np
import pandas as pd
import pytest

from eigenvote.io import archive
from eigenvote.io.writing import replacing, table_text


def test_mixed_content_comes_back_equal(tmp_path):
    table = pd.DataFrame(
        {"gene": ["A", None], "kept": [True, False], "pvalue": [np.nan, 0.1]}, index=["1", "02"]
    )
    content = {"genes": table["gene"], 5: (table, table.iloc[:0].astype(str), None, np.float32(2))}
    archive.save(content, tmp_path / "saved", header={})
    with zipfile.ZipFile(tmp_path / "saved") as file:
        back = archive.decode(archive.read_manifest(file)["content"], file, {})
    pd.testing.assert_series_equal(back["genes"], table["gene"])
    pd.testing.assert_frame_equal(back[5][0], table)
    assert back[5][1].columns.tolist() == ["gene", "kept", "pvalue"]
    assert back[5][2:] == (None, 2)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "file").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "file") as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_formulas_stay_text_and_numbers_stay_numbers():
    table = pd.DataFrame({"=name": ["=1+1", "@x", "-3", "ER+", "-", None], "value": -1.5})
    lines = table_text(table).splitlines()
    assert [line.split("\t")[0] for line in lines] == ["'=name", "'=1+1", "'@x", "-3", "ER+", "-", ""]
    assert lines[1].endswith("\t-1.5")
