import gzip
import shutil
import tarfile

import numpy as np
import pandas as pd
import pytest

from eigenvote.cohorts.loading import load_unlabelled
from eigenvote.errors import InputError
from eigenvote.io.expression import read_expression, read_stored
from eigenvote.io.source import Source

FAMILY = "^SERIES = GSE1\n!Series_sample_id = GSM1\n!Series_sample_id = GSM2\n" + (
    "^PLATFORM = GPL9\n!platform_table_begin\nID\tNote\tGene Symbol\n"
    'p1\t"5 prime\tTP53\np2\t\tA /// B\n!platform_table_end\n'
    "^SAMPLE = GSM1\n!Sample_platform_id = GPL9\n!Sample_characteristics_ch1 = state: ill\n"
    "!sample_table_begin\nID_REF\tVALUE\np1\t1\np2\t2\n!sample_table_end\n"
    "^SAMPLE = GSM2\n!Sample_platform_id = GPL9\n!Sample_characteristics_ch1 = state: well\n"
    "!sample_table_begin\nID_REF\tVALUE\np2\t4\np1\t3\n!sample_table_end\n"
)
DATASET = (
    "^DATASET = GDS1\n^SUBSET = GDS1_1\n!subset_description = ill\n!subset_sample_id = GSM2\n"
    "!subset_type = disease state\n^DATASET = GDS1\n#GSM1 = first\n#GSM2 = second\n!dataset_table_begin\n"
    "ID_REF\tIDENTIFIER\tGSM1\tGSM2\tGI\np1\tTP53\t1\t3\t99\np2\tESR1\t2\tnull\t98\n!dataset_table_end\n"
)
GCT = "#1.2\n2\t3\nNAME\tDescription\tS1\tS2\tS3\nA\tna\t1\t2\t3\nB\tna\t4\t5\t6\n"


def quant(*tpm):
    rows = (f"ENST0{n}.2\t900\t750.5\t{value}\t17\n" for n, value in enumerate(tpm))
    return "Name\tLength\tEffectiveLength\tTPM\tNumReads\n" + "".join(rows)


@pytest.mark.parametrize("delimiter", "\t,;")
def test_series_matrix_characteristics_are_read_by_key(write, series_matrix, delimiter):
    stored = read_stored(Source(write(series_matrix.replace("\t", delimiter))))
    assert stored.samples["disease state"].to_dict() == {"GSM1": "AML", "GSM2": "MDS"}
    assert stored.samples["age"].fillna("").tolist() == ["", "61"]
    assert stored.samples["title"].tolist() == ["first sample", "second"]
    assert list(stored.values.columns) == ["007", "008", "009"]
    np.testing.assert_array_equal(stored.values, [[1.5, np.nan, 4], [2.5, 3, np.nan]])


@pytest.mark.parametrize("kept", [0.3, 0.93])
@pytest.mark.parametrize("pack", [str.encode, lambda text: gzip.compress(text.encode())])
def test_cut_off_geo_files_are_refused(write, series_matrix, kept, pack):
    for text in (series_matrix, FAMILY, DATASET):
        content = pack(text)
        with pytest.raises(InputError, match="cut off"):
            read_expression(write(content[: int(kept * len(content))]))


def test_a_family_brings_its_own_labels_and_genes(write, load):
    cohort = load(expression=write(FAMILY), label="state")
    assert cohort.values.to_dict("index") == {"GSM1": {"p1": 1, "p2": 2}, "GSM2": {"p1": 3, "p2": 4}}
    assert cohort.labels.tolist() == ["ill", "well"]
    assert cohort.genes.dropna().to_dict() == {"p1": "TP53"}


def test_a_dataset_brings_its_subsets_and_symbols(write, load):
    cohort = load(expression=write(DATASET), label="disease state")
    np.testing.assert_array_equal(cohort.values, [[1, 2], [3, np.nan]])
    assert cohort.labels.dropna().to_dict() == {"GSM2": "ill"}
    assert cohort.genes.tolist() == ["TP53", "ESR1"]


@pytest.mark.parametrize("marks", ["AML ALL AML", "1 0 1"])
def test_gct_with_cls(write, load, marks):
    cohort = load(
        expression=write(GCT), samples=write(f"3 2 1\n# ALL AML\n{marks}\n", "a.cls"), label="label"
    )
    assert cohort.labels.to_dict() == {"S1": "AML", "S2": "ALL", "S3": "AML"}
    assert cohort.values["B"].tolist() == [4, 5, 6]


def test_cls_marks_that_tools_read_differently_are_spelt_out(write, load):
    def warnings(marks):
        return load(
            expression=write(GCT), samples=write(f"3 2 1\n# A B\n{marks}", "a.cls"), label="label"
        ).warnings

    assert "0 as A (1 samples), 1 as B (2 samples)" in warnings("1 1 0")[0]
    assert not warnings("0 1 1")


def test_gct_13_has_fields_of_features_and_samples(write, load):
    text = "#1.3\n2\t2\t1\t2\nid\tRank\tS1\tS2\ngroup\tna\ta\tb\ndose\tna\t5\t-666\nA\t1\t3\t4\nB\t2\t5\t6\n"
    cohort = load(expression=write(text), label="group")
    assert cohort.values.to_dict("index") == {"S1": {"A": 3, "B": 5}, "S2": {"A": 4, "B": 6}}
    assert cohort.samples.fillna("").to_dict("list") == {"group": ["a", "b"], "dose": ["5", ""]}


def test_cbioportal_files_are_found_by_their_meta_files_and_normals_are_left(write, load, tmp_path):
    kinds = {"rna": ("MRNA_EXPRESSION", "CONTINUOUS"), "std": ("MRNA_EXPRESSION", "Z-SCORE")}
    for name, (kind, datatype) in (kinds | {"who": ("CLINICAL", "SAMPLE_ATTRIBUTES")}).items():
        meta = f"genetic_alteration_type: {kind}\ndatatype: {datatype}\ndata_filename: {name}.txt\n"
        write(meta, f"study/meta_{name}.txt")
    for name, sample in [
        ("rna", "T1"),
        ("std", "T1"),
        ("normals/data_mrna_normal", "N1"),
        ("normals/rna", "N1"),
    ]:
        write(f"Hugo_Symbol\t{sample}\nTP53\t{len(name) + (name == 'std')}\n", f"study/{name}.txt")
    write("#Sample\t#Group\nSAMPLE_ID\tGROUP\nT1\tcase\n", "study/who.txt")
    archive = shutil.make_archive(tmp_path / "packed", "gztar", tmp_path, "study")
    for path in (tmp_path / "study", archive):
        cohort = load(expression=path, label="GROUP")
        assert (cohort.values.to_dict("index"), cohort.labels.tolist()) == ({"T1": {"TP53": 3}}, ["case"])


def test_gct_and_cls_must_be_as_long_as_they_say(write, load):
    with pytest.raises(InputError, match="not what its second line says"):
        read_expression(write(GCT.replace("2\t3\nN", "5\t3\nN")))
    with pytest.raises(InputError, match="2 labels for 3 samples"):
        load(expression=write(GCT), samples=write("2 2 1\n# A B\n0 1\n", "a.cls"), label="label")


@pytest.mark.parametrize("header", ["", "TXNAME,GENEID\n"])
def test_salmon_transcripts_are_summed_by_gene(write, load, tmp_path, header):
    write(quant(1, 2, 7, 5), "salmon/first/quant.sf")
    write(gzip.compress(quant(0, 15, 1, 5).encode()), "salmon/second/quant.sf.gz")
    genes = write(header + "ENST00.1,A\nENST01.1,A\nENST02.1,B\n", "map.csv")
    cohort = load("test", expression=tmp_path / "salmon", transcripts=genes)
    assert cohort.values.to_dict("index") == {"first": {"A": 2, "B": 3}, "second": {"A": 4, "B": 1}}
    alone = load_unlabelled(tmp_path / "salmon/first/quant.sf", annotation=genes)
    pd.testing.assert_frame_equal(alone.values, cohort.values.iloc[:1])


def test_a_folder_of_htseq_counts(write, tmp_path):
    write("A\t1\nB\t2\n__no_feature\t900\n", "counts/s1.counts.txt")
    write("B\t4\t\nA\t3\t\n__no_feature\t800\t\n", "counts/s2.counts.txt")
    assert read_expression(tmp_path / "counts").to_dict() == {
        "A": {"s1": 1, "s2": 3},
        "B": {"s1": 2, "s2": 4},
    }
    write("A\t1\nC\t2\n", "counts/s3.txt")
    with pytest.raises(InputError, match=r"different features \(B, C\)"):
        read_expression(tmp_path / "counts")


def test_featurecounts_coordinates_are_no_samples(write):
    text = "# Program:featureCounts\nGeneid\tChr\tStart\tEnd\tStrand\tLength\tbam/s1.sorted.bam\n"
    stored = read_stored(Source(write(text + "A\t1\t5\t90\t+\t86\t7\nB\t1;1\t5;9\t7;20\t+;+\t15\t3\n")))
    assert (stored.values.to_dict("index"), stored.scale) == ({"s1": {"A": 7, "B": 3}}, "counts")


def test_cbioportal_study_packed_or_not(write, load, tmp_path):
    values = "Hugo_Symbol\tEntrez_Gene_Id\tT1\tT2\nTP53\t7157\t5\t6\nTP53\t7157\t7\t8\n\t99\t9\t10\n"
    write(values, "study/data_mrna_array.txt")
    write(values.replace("\t5\t", "\t-1\t"), "study/data_mrna_array_zscores.txt")
    write("#Sample\t#Patient\nSAMPLE_ID\tPATIENT_ID\nT2\tP1\nT1\tP2\n", "study/data_clinical_sample.txt")
    write("#Patient\t#ER\nPATIENT_ID\tER\nP1\tpos\nP2\tneg\n", "study/data_clinical_patient.txt")
    with tarfile.open(tmp_path / "study.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "study", "study")
    for name in ("study", "study.tar.gz"):
        cohort = load(expression=tmp_path / name, label="ER")
        assert cohort.labels.to_dict() == {"T1": "neg", "T2": "pos"}
        assert cohort.values.loc["T1"].to_dict() == {"TP53": 5, "TP53#2": 7, "99": 9}
        assert cohort.genes.tolist() == ["TP53", "TP53", "99"]
    with pytest.raises(InputError, match="cut off"):
        read_expression(write((tmp_path / "study.tar.gz").read_bytes()[:-90], "cut.tar.gz"))
    write(values.replace("\t5\t", "\t4\t"), "study/data_mrna_seq.txt")
    with pytest.raises(InputError, match=r"Set `member`.*data_mrna_seq"):
        load(expression=tmp_path / "study", label="ER")
    assert load(expression=tmp_path / "study", label="ER", member="data_mrna_seq.txt").values.iloc[0, 0] == 4


@pytest.mark.parametrize(
    ("name", "shape", "sample", "feature", "value", "scale"),
    [
        (
            "geo/GSE14520-GPL571_series_matrix.txt.gz",
            (43, 22268),
            "GSM362947",
            "AFFX-TrpnX-M_at",
            3.081,
            "log",
        ),
        ("geo/GDS507.soft.gz", (17, 22645), "GSM11832", "200001_at", 12010.7, "linear"),
        (
            "geo/GSE233900_raw_counts_GRCh38.p13_NCBI.tsv.gz",
            (40, 39376),
            "GSM7438855",
            "653635",
            1424,
            "counts",
        ),
        ("gct/Leukemia_hgu95av2.gct.gz", (48, 12564), "ALL_2", "AFFX-MurIL2_at", -231, "linear"),
        ("quant/featurecounts.txt", (9, 298), "s2", "gene-ACX60_RS00005", 16389, "counts"),
        ("quant/htseq_counts.tsv", (1, 7124), "htseq", "15S_rRNA", 0, "counts"),
        ("quant/sailfish", (3, 48009), "ERR188021", "NR_001526", 0, "tpm"),
    ],
)
def test_real_files(shared_data, name, shape, sample, feature, value, scale):
    values = read_expression(shared_data / "formats" / name)
    assert (values.shape, values.loc[sample, feature]) == (shape, value)
    assert load_unlabelled(shared_data / "formats" / name).scale == scale


def test_a_real_family_agrees_with_its_dataset(shared_data):
    family = shared_data / "formats/geo/GSE781_family.soft.gz"
    with pytest.raises(InputError, match="several platforms: GPL96, GPL97"):
        read_expression(family)
    dataset = read_expression(shared_data / "formats/geo/GDS507.soft.gz")
    np.testing.assert_allclose(read_expression(family, platform="GPL97").reindex_like(dataset), dataset)


def test_a_real_empty_series_points_to_counts_and_still_labels_them(shared_data, load):
    series = shared_data / "formats/geo/GSE52778_series_matrix.txt"
    with pytest.raises(InputError, match=r"table is empty.*geo_file: counts"):
        read_expression(series)
    counts = pd.DataFrame([[5, 900], [0, 700]], ["GSM1275863", "GSM1275862"], ["1", "2"])
    cohort = load(expression=counts, samples=series, label="treatment")
    assert cohort.labels.tolist() == ["Dexamethasone", "Untreated"]
