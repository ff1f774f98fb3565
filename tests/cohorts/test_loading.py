import numpy as np
import pandas as pd
import pytest

from eigenvote.cohorts.annotation import single_genes
from eigenvote.cohorts.loading import load_unlabelled
from eigenvote.errors import InputError


def test_the_order_of_the_sheet_and_the_orientation_do_not_matter(load, write, intensities, sheet):
    clean = load(expression=intensities, samples=sheet, label="label")
    longer = pd.concat([sheet[::-1], sheet[:2].rename(lambda name: f"other {name}"), sheet[:1]])
    turned = load(expression=write(intensities), samples=longer, label="label")
    together = load(expression=write(intensities.join(sheet["label"])), label="label")
    for other in (clean, turned, together):
        pd.testing.assert_frame_equal(other.values, intensities)
        assert other.labels.to_dict() == sheet["label"].to_dict()


def test_the_sheet_orients_a_table_with_more_samples_than_genes(load, write, intensities, sheet):
    few = intensities.iloc[:, :5]
    for table in (few, few.T):
        assert load(expression=write(table), samples=sheet, label="label").values.shape == (24, 5)
        assert load_unlabelled(write(table), known_features=few.columns).values.shape == (24, 5)


def test_ids_that_r_or_a_spreadsheet_changed_still_match(load, write, intensities):
    values = intensities[:3].set_axis(["X01005", "MB.0135", "S3"])
    cohort = load(expression=values, samples=write("n,id,label\n1,MB-0135,b\n2,1005,a\n"), label="label")
    assert cohort.labels.fillna("").tolist() == ["a", "b", ""]
    assert "1 samples are not in the sample sheet: S3." in cohort.notes


def test_the_column_of_ids_can_be_named(load, write, intensities):
    spec = {
        "expression": intensities[:2],
        "samples": write("id,mate,label\nS0,S1,a\nS1,S0,b\n"),
        "label": "label",
    }
    assert load(**spec).labels.tolist() == ["a", "b"]
    assert load(**spec, sample_column="mate").labels.tolist() == ["b", "a"]


def test_samples_that_cannot_be_told_apart_are_refused(load, intensities, sheet):
    for values, rows, cause in [
        (intensities.rename(index={"S1": "S0"}), sheet, "several samples named S0"),
        (intensities, sheet.rename(index={"S1": "S0"}), "rows that disagree for S0"),
        (
            intensities,
            sheet.rename(index=lambda name: f"T{name}"),
            "No column .* holds the expression's sample",
        ),
    ]:
        with pytest.raises(InputError, match=cause):
            load(expression=values, samples=rows, label="label")


def test_training_needs_a_label(load, intensities, sheet):
    with pytest.raises(InputError, match=r"Cohort train: Set `label`.*site"):
        load(expression=intensities, samples=sheet)


@pytest.mark.parametrize(
    ("entry", "gene"),
    [
        *(
            (entry, "")
            for entry in ("A /// B", "B///A", "1|2", "---", "2-Sep", "Sep-02", "2024-03-01 00:00:00")
        ),
        *((entry, entry) for entry in ("SEPT2", "MARCH1", "DEC1", "NKX2-1", "MAP1A/1BLC3", "A1BG|1")),
        ("A /// A", "A"),
        ("7157.0", "7157"),
        ("NM_1 // TP53 // tumour protein // 17p // 7157 /// NM_2 // TP53 // again // 17p // 7157", "TP53"),
        ("NM_1 // TP53 // tumour protein // 17p // 7157 /// NM_2 // ESR1 // receptor // 6q // 2099", ""),
    ],
)
def test_only_an_entry_of_one_gene_names_it(entry, gene):
    assert single_genes(pd.Series([entry]))[0].fillna("").tolist() == [gene]


def test_annotation(load, write, intensities):
    table = write("entrez,probe,symbol\n1,G0,A\n2,G1,B\n3,G1,C\n4,G2,2-Sep\n1,G3,A\n", "genes.csv")
    cohort = load("test", expression=intensities, annotation=table)
    assert cohort.genes.dropna().to_dict() == {"G0": "A", "G3": "A"}
    assert any("into dates" in note and "2-Sep" in note for note in cohort.warnings)
    by_entrez = load("test", expression=intensities, annotation=table, gene_column="entrez")
    assert by_entrez.genes.dropna().to_dict() == {"G0": "1", "G2": "4", "G3": "1"}
    with pytest.raises(InputError, match="lists none of the expression's features"):
        load("test", expression=intensities.add_prefix("x"), annotation=table)


def test_gaps_constants_and_repeats_are_counted(load, intensities):
    intensities.iloc[0, :135] = np.nan
    intensities.iloc[1, 5] = -np.inf
    intensities[["G200", "G201"]] = 7, np.nan
    notes = " ".join(load("test", expression=intensities.rename(columns={"G9": "G8"})).notes)
    for expected in ("at most 45%", "1 infinite", "2 features are constant", "1 feature ids are repeats"):
        assert expected in notes
    with pytest.raises(InputError, match=r"missing in S0.*limits\.max_missing"):
        load("test", expression=intensities, limit={"max_missing": 0.4})


def test_eigengenes_are_taken_as_they_are(load, intensities, sheet):
    eigengenes = 100 * intensities.iloc[:, :30].set_axis([f"ME{n}" for n in range(30)], axis=1)
    for table in (eigengenes, eigengenes.T):
        cohort = load(eigengenes=table, samples=sheet, label="label")
        pd.testing.assert_frame_equal(cohort.values, eigengenes.drop(columns="ME0"))
        assert cohort.holds_eigengenes


@pytest.mark.parametrize(
    ("file", "probe", "symbol", "entrez"),
    [("GPL96.txt.gz", "1007_s_at", "DDR1", "780"), ("GPL97.annot.gz", "200001_at", "CAPNS1", "826")],
)
def test_real_platform_tables(shared_data, load, file, probe, symbol, entrez):
    values = pd.DataFrame([[5.0, 6.0]], ["S1"], [probe, "AFFX-TrpnX-M_at"])
    spec = {"expression": values, "annotation": shared_data / "formats/geo" / file}
    assert load("test", **spec).genes.dropna().tolist() == [symbol]
    column = "ENTREZ_GENE_ID" if "96" in file else "Gene ID"
    assert load("test", **spec, gene_column=column).genes.dropna().tolist() == [entrez]


def test_an_empty_sample_is_refused_in_a_study_and_left_to_the_model_otherwise(load, write, intensities):
    table = intensities[:3].astype(object)
    table.iloc[1] = "NA"
    assert load_unlabelled(write(table.T)).values.count(axis=1).tolist() == [300, 0, 300]
    with pytest.raises(InputError, match=r"missing in S1\. Take these samples out of the file"):
        load("test", expression=write(table.T))


@pytest.mark.parametrize(("word", "rows"), [("ND", 300), ("#NAME?", 300), ("low", 110), ("failed", 300)])
@pytest.mark.parametrize("sample", [0, 5])
def test_a_sample_that_starts_with_words_is_refused(write, intensities, word, rows, sample):
    table = intensities.T.astype(object)
    table.iloc[:rows, sample] = word
    with pytest.raises(InputError, match=f"in row 'G0', column 'S{sample}' is text"):
        load_unlabelled(write(table))


def test_one_workbook_can_hold_values_and_samples(load, tmp_path, intensities, sheet):
    path, values = tmp_path / "book.xlsx", intensities.iloc[:, :20]
    with pd.ExcelWriter(path) as book:
        (2**values).assign(kind="raw").to_excel(book, sheet_name="raw")
        values.T.to_excel(book, sheet_name="logs")
        sheet.to_excel(book, sheet_name="clinical")
    spec = {"expression": path, "samples": path, "label": "label"}
    cohort = load(**spec, member="logs")
    pd.testing.assert_frame_equal(cohort.values, values)
    assert cohort.labels.to_dict() == sheet["label"].to_dict()
    with pytest.raises(InputError, match=r"several tables: raw, logs, clinical.*`member`"):
        load(**spec)
    with pytest.raises(InputError, match="Did you mean 'logs'"):
        load(**spec, member="log")
    with pd.ExcelWriter(path, mode="a") as book:
        sheet.to_excel(book, sheet_name="revised")
    with pytest.raises(InputError, match="could describe the samples: clinical, revised"):
        load(**spec, member="logs")


def test_labels_that_are_not_utf8_are_refused_except_in_geo(load, write, intensities, sheet, series_matrix):
    sheet["label"] = ["正常", "炎症"] * 12
    for spec in (
        {"expression": intensities, "samples": write(sheet.to_csv().encode("gbk"), "sheet.csv")},
        {"expression": write(intensities.join(sheet).to_csv().encode("gbk"))},
    ):
        with pytest.raises(InputError, match="not UTF-8"):
            load(**spec, label="label")
    series = write(series_matrix.replace("second", "5 µg").encode("latin-1"))
    assert load(expression=series, samples=series, label="disease state").labels.tolist() == ["AML", "MDS"]


def test_a_sample_sheet_in_the_folder_of_samples_is_no_sample(load, write, tmp_path):
    for name in ("a.txt", "b_ReadsPerGene.out.tab"):
        write("N_unmapped\t9\nTP53\t500\nESR1\t70\n", f"counts/{name}")
    spec = {"expression": tmp_path / "counts", "samples": write("id,label\na,x\nb,y\n", "counts/sheet.csv")}
    assert load("test", **spec, label="label").labels.to_dict() == {"a": "x", "b": "y"}


def test_samples_to_score_take_a_sheet_and_say_how_they_were_read(load, write, intensities, sheet):
    path = write(intensities.T)
    scored, studied = load_unlabelled(path, samples=write(sheet, "sheet.tsv")), load("test", expression=path)
    assert scored.samples["site"].to_dict() == sheet["site"].to_dict()
    assert (
        scored.reading
        == "Plain table: 24 samples, 300 features (gene symbols), log values. Left out: nothing."
    )
    assert scored.shares_source(studied)
    assert scored.feature_digest == load("test", expression=intensities.iloc[:3, ::-1]).feature_digest
    assert scored.feature_digest != load("test", expression=intensities.iloc[:, 1:]).feature_digest
