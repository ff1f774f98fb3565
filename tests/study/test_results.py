import pandas as pd
import pytest

from eigenvote import InputError, read_results
from eigenvote.io.writing import write_table
from eigenvote.study import results_folder


def test_tables_come_back_as_they_were_written(tmp_path):
    table = pd.DataFrame(
        {
            "sample": ["007", "=1+1", "NA", "-x"],
            "predicted": ["1", None, "0", "1"],
            "probability_@b": [0.25, None, 1.0, 0.5],
            "unusual": [True, False, False, True],
        }
    )
    write_table(table, tmp_path / "predictions.tsv")
    results = read_results(tmp_path)
    pd.testing.assert_frame_equal(results.predictions, table)
    assert "predictions" in dir(results)
    with pytest.raises(AttributeError, match="Did you mean 'predictions'"):
        _ = results.prediction


def test_an_absent_or_unfinished_run_is_called_so(tmp_path):
    with pytest.raises(InputError, match="holds no results"):
        read_results(tmp_path / "absent")
    (tmp_path / "metrics.tsv").write_text("n\n1\n")
    results_folder.begin(tmp_path, [])
    with pytest.warns(UserWarning, match="unfinished"):
        read_results(tmp_path)
