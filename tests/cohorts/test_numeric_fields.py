import numpy as np
import pandas as pd
import pytest

from eigenvote.cohorts.loading import load_unlabelled
from eigenvote.errors import InputError
from eigenvote.io.expression import read_expression

CODES = [1, 0] * 12


@pytest.fixture
def counts(intensities):
    return (2 ** (1.5 * intensities - 9)).round()


def test_clinical_numbers_beside_the_genes_are_fields(load, write, intensities):
    clinical = {"label": CODES, "GRADE": [1, 2, 3] * 8, "bmi": np.linspace(20, 30, 24)}
    table = pd.DataFrame(clinical, intensities.index).join(intensities).assign(OS=range(900, 924))
    cohort = load(expression=write(table), label="label", filter={"GRADE": [1, 2, 3]})
    pd.testing.assert_frame_equal(cohort.values, intensities)
    assert cohort.labels.tolist() == ["1", "0"] * 12
    assert any("label, GRADE, bmi, OS" in note for note in cohort.notes)
    for rows in (24, 1):
        scored = load_unlabelled(write(table[:rows]), known_features=intensities.columns)
        pd.testing.assert_frame_equal(scored.values[intensities.columns], intensities[:rows])
    with pytest.raises(InputError, match="several samples named S0"):
        load(expression=write(table.rename(index={"S1": "S0"})), label="label")


def test_silent_and_faint_genes_are_not_fields(load, write, intensities):
    table = (intensities - 5).clip(lower=0).assign(FAINT=[0, 1, 2] * 8, ONCE=[1] + [0] * 23, SILENT=0)
    assert load("test", expression=write(table)).values.shape == (24, 303)


@pytest.mark.parametrize("turned", [False, True])
def test_fields_that_the_study_or_the_sheet_names_leave_counts(load, write, counts, sheet, turned):
    table = counts.assign(ER=[0, 0, 1] * 8, AGE=range(40, 64))
    sheet = sheet.assign(age=range(40, 64), G7=["mutant", "wild"] * 12)
    cohort = load("test", expression=write(table.T if turned else table), samples=sheet, label="ER")
    assert list(cohort.values) == list(counts)
    assert cohort.labels.tolist() == ["0", "0", "1"] * 8


@pytest.mark.parametrize("turned", [False, True])
def test_a_code_of_the_label_does_not_stay_among_the_genes(load, write, counts, sheet, turned):
    counts.insert(0 if turned else 150, "ARM", [1, 2, 3, 2] * 6)
    counts["MARKER"] = np.arange(50, 74) * CODES
    cohort = load(expression=write(counts.T if turned else counts), samples=sheet, label="label")
    assert "ARM" in cohort.samples
    assert "MARKER" in cohort.values
    assert "Not taken for genes, as they give the label away: ARM." in cohort.notes


def test_genes_stay_whatever_their_case_or_their_namesakes_in_the_sheet(load, write, intensities, sheet):
    table = intensities.round(1).rename(columns={"G0": "mt-Co1", "G1": "p53", "G299": "eGFP"})
    sheet = sheet.assign(G150=table["G150"], G2=range(0, 240, 10))
    assert list(load(expression=write(table), samples=sheet, label="label").values) == list(table)
    assert list(read_expression(write(table.assign(age=range(24))))) == [*table, "age"]


@pytest.mark.parametrize("turned", [False, True])
def test_a_faint_gene_that_is_off_in_one_class_stays(load, write, counts, sheet, turned):
    counts.insert(150, "FAINT", [1, 0, 2, 0, 3, 0] * 4)
    assert (
        "FAINT" in load(expression=write(counts.T if turned else counts), samples=sheet, label="label").values
    )
