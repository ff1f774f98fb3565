import pandas as pd
import pytest

from eigenvote.cohorts.loading import load_unlabelled
from eigenvote.errors import InputError


@pytest.mark.parametrize("corner", ["sample,", ",", ""])
def test_a_sheet_with_samples_in_columns_is_turned(load, write, intensities, sheet, corner):
    turned = sheet.rename(columns={"person": "patient"}).T.to_csv()
    path = write(corner + turned.partition(",")[2], "sheet.csv")
    assert load(expression=intensities, samples=path, label="label").labels.equals(sheet["label"])
    assert load_unlabelled(write(intensities), samples=path).samples["site"].equals(sheet["site"])


@pytest.mark.parametrize("named_by", ["Source Name", "Comment[FASTQ_URI]"])
def test_an_sdrf_has_a_row_for_each_file(load, write, intensities, sheet, named_by):
    rows = pd.concat([sheet, sheet])[["label"]].set_axis(["Characteristics[disease]"], axis=1)
    rows["Comment[FASTQ_URI]"] = [f"runs/{name}_{1 + n // 24}.fastq.gz" for n, name in enumerate(rows.index)]
    text = rows.rename_axis("Source Name").to_csv(sep="\t", index=named_by == "Source Name")
    cohort = load(expression=intensities, samples=write(text), label="disease")
    assert cohort.labels.equals(sheet["label"])
    assert cohort.samples.loc["S1", "Comment[FASTQ_URI]"] == "runs/S1_1.fastq.gz; runs/S1_2.fastq.gz"
    with pytest.raises(InputError, match=r"disagree for S1 in Characteristics\[disease\]"):
        load(expression=intensities, samples=write(text.replace("control", "case", 1)), label="disease")


def test_a_patients_barcode_matches_its_aliquots_which_then_stay_together(load, write, intensities):
    barcodes = [f"TCGA.A1.B{n // 2:03d}.{'11' if n == 1 else f'0{1 + n % 2}'}A.11R" for n in range(24)]
    rows = "".join(f"TCGA-A1-B{n:03d},{'ab'[n % 2]}\n" for n in range(12))
    cohort = load(
        expression=intensities.set_axis(barcodes), samples=write("id,label\n" + rows), label="label"
    )
    assert cohort.labels.tolist() == list("aabb" * 6)
    assert cohort.patients.value_counts().tolist() == [2] * 12
    assert "normal tissue" in cohort.warnings[0] and barcodes[1] in cohort.warnings[0]


def test_an_id_matches_whole_parts_only(load, write, intensities):
    values = intensities[:3].set_axis(["P1_tumour", "P10_tumour", "P11_tumour"])
    cohort = load(expression=values, samples=write("id,label\nP1,a\nP11,b\n"), label="label")
    assert cohort.labels.fillna("").tolist() == ["a", "", "b"]
