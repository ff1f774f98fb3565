"""Each format holds the same simulated values: TP53, ESR1 and KRT5 are 7, 300 and 50 in A01."""

import bz2
import gzip
import lzma
import shutil
import tarfile
from compression import zstd

import numpy as np
import pytest
from typer.testing import CliRunner

from eigenvote.cli.main import app
from eigenvote.cohorts.gene_ids import build_dictionary
from eigenvote.cohorts.loading import load_unlabelled
from eigenvote.errors import InputError
from eigenvote.io.expression import read_expression, read_stored
from eigenvote.io.source import Source
from eigenvote.io.tables import read_table

GENES = {"TP53": 7, "ESR1": 300, "KRT5": 50}


def table(header, row, footer=""):
    """Spaces stand for tabs, and `~` for spaces. A row's {0} is the gene, {1} its value, {2} its number."""
    rows = (row.format(gene, value, n) for n, (gene, value) in enumerate(GENES.items(), 1))
    return "\n".join(filter(None, [header, *rows, footer])).replace(" ", "\t").replace("~", " ") + "\n"


SALMON = table("Name Length EffectiveLength TPM NumReads", "{0} 900 750 {1} 17")
RSEM = table(
    "gene_id transcript_id(s) length effective_length expected_count TPM FPKM", "{0} T{2} 9 8 17 {1} 2"
)
ISOFORMS = table(
    "transcript_id gene_id length effective_length expected_count TPM FPKM", "T{2} {0} 9 8 17 1 2"
)
HTSEQ = table("", "{0} {1}", "__no_feature 900")
ONE_SAMPLE = {
    "A01.rna_seq.augmented_star_gene_counts.tsv": table(
        "#~gene-model:~GENCODE~v36\ngene_id gene_name gene_type unstranded stranded_first stranded_second "
        "tpm_unstranded fpkm_unstranded fpkm_uq_unstranded\nN_unmapped   9 9 9   ",
        "ENSG0{2}.5 {0} coding 4 2 2 {1} 3 3",
    ),
    "A01/quant.genes.sf": SALMON,
    "A01.genes.results": RSEM,
    "A01/gene_abund.tab": table(
        "Gene~ID Gene~Name Reference Strand Start End Coverage FPKM TPM",
        "ENSG0{2} {0} chr1 + 1 90 1.5 2 {1}",
        "STRG.4 - chr1 + 1 90 1.5 2 8\nENSG01 TP53 chr2 + 1 90 0 0 0",
    ),
    "A01/genes.fpkm_tracking": table(
        "tracking_id class_code gene_id gene_short_name locus length coverage FPKM FPKM_conf_lo FPKM_status",
        "XLOC_{2} - XLOC_{2} {0} chr1:1-90 - - {1} 0 OK",
    ),
    "A01_ReadsPerGene.out.tab": table("N_unmapped 9 9 9", "{0} {1} 1 2"),
    "A01.htseq.counts": HTSEQ,
    "A01.RCC": table(
        "<Header>\nFileVersion,1.7\n</Header>\n<Code_Summary>\nCodeClass,Name,Accession,Count",
        "Endogenous,{0},NM_{2}.1,{1}",
        "Positive,POS_A(128),ERCC_1,9000\n</Code_Summary>\n<Messages>\n</Messages>",
    ),
    "A01.txt": table("#VALUE~=~signal\nID_REF VALUE ABS_CALL DETECTION~P-VALUE", "{0} {1} P 0.01"),
    "A01.tsv": table("gene length raw_count FPKM TPM", "{0} 900 17 2 {1}"),
}
TWO_SAMPLES = [
    table(
        "Geneid Chr Start End Strand Length gene_name x/A01/Aligned.out.bam x/A02/Aligned.out.bam",
        "ENSG0{2} 1 1 9 + 9 {0} {1} 1",
    ),
    table("ID_REF SYMBOL A01 Detection~Pval A02 Detection~Pval", "ILMN_{2} {0} {1} 0.1 1 0.2"),
    table(
        "TargetID ProbeID MIN_Signal-A01 AVG_Signal-A01 Detection-A01 AVG_Signal-A02", "{0} 10{2} 0 {1} 1 1"
    ),
    table(
        "[Header]\nGSGX~Version 1.9\n[Sample~Probe~Profile]\n"
        "ProbeID SYMBOL A01.AVG_Signal A01.BEAD_STDERR A02.AVG_Signal",
        "10{2} {0} {1} 3 1",
        "[Control~Probe~Profile]\nTargetID ProbeID A01.AVG_Signal",
    ),
    table("Hybridization~REF A01 A02\nComposite~Element~REF log2~signal log2~signal", "{0} {1} 1"),
    table(
        "Hybridization~REF A01 A01 A01 A02 A02 A02\ngene_id" + " raw_count scaled_estimate transcript_id" * 2,
        "{0} {1} 1e-5 uc1 1 1e-5 uc1",
    ),
    table(
        "Probe~Name Accession~# Class~Name %CV Avg~Count A01 A02",
        "{0} NM_{2} Endogenous 4 5 {1} 1",
        "NEG_A E Negative 1 1 1 1",
    ),
    table(
        "File~name   A01.RCC A02.RCC\nLane~ID   1 2\n\nCode~Class Name Accession  ",
        "Endogenous {0} NM_{2} {1} 1",
    ),
    table(
        "tracking_id gene_short_name A01_FPKM A01_conf_lo A01_status A02_FPKM A02_conf_lo A02_status",
        "XLOC_{2} {0} {1} 0 OK 1 0 OK",
    ),
    table("gene count.A01 count.A02 TPM.A01 TPM.A02", "{0} 17 17 {1} 1"),
    table("gene A01 A02 logFC AveExpr t P.Value B GC", "{0} {1} 1 0.5 3 2.2 0.01 -1 0.4"),
    table("gene A01 A02\nunit TPM TPM", "{0} {1} 1"),
    table(" A01 A02\ngene TPM TPM", "{0} {1} 1"),
    table("sample group gene count TPM", "A01 ill {0} 1{2} {1}\nA02 well {0} 2{2} 1"),
    table("gene note A01 A02", '{0} "a~stray~quote {1} 1'),
    table("gene note A01 A02", '{0} "two\nlines" {1} 1'),
]


def first_sample(path, **options):
    cohort = load_unlabelled(path, scale="log", **options)
    return list(cohort.values.index), dict(zip(cohort.genes, cohort.values.iloc[0], strict=True))


@pytest.mark.parametrize("name", ONE_SAMPLE)
def test_a_file_of_one_sample_alone_and_in_a_folder(write, tmp_path, name):
    assert first_sample(write(ONE_SAMPLE[name], f"run/{name}")) == (["A01"], GENES)
    write(ONE_SAMPLE[name], "run/" + name.replace("A01", "A02"))
    assert first_sample(tmp_path / "run") == (["A01", "A02"], GENES)


@pytest.mark.parametrize("content", TWO_SAMPLES, ids=range(len(TWO_SAMPLES)))
def test_a_table_of_two_samples(write, content):
    assert first_sample(write(content)) == (["A01", "A02"], GENES)


@pytest.mark.parametrize("name", [name for name in ONE_SAMPLE if "RCC" not in name])
def test_a_tools_file_that_went_through_a_spreadsheet(write, name):
    *rows, last = ONE_SAMPLE[name].replace("\t", ";").splitlines()
    totals = ";".join(["Total", *last.split(";")[1:]])
    text = "\r\n".join([*rows, last, totals]).replace("TPM", "tpm").replace("Gene ID", "Gene.ID")
    assert first_sample(write(text, name)) == (["A01"], GENES)


def test_another_measure_can_be_named(write):
    assert read_expression(write(RSEM), member="expected_count").iloc[0].tolist() == [17] * 3
    with pytest.raises(InputError, match=r"several measures of each sample: red, green\. Set `member`"):
        read_expression(write(table("Scan~REF A A\nReporter~REF red green", "{0} {1} 1")))


def test_a_folder_gives_genes_unless_transcripts_are_to_be_summed(write, tmp_path):
    for sample in ("A01", "A02"):
        write(RSEM, f"rsem/{sample}/{sample}.genes.results")
        write(ISOFORMS, f"rsem/{sample}/{sample}.isoforms.results")
        write(b"\0\1", f"rsem/{sample}/{sample}.stat/{sample}.model")
    assert first_sample(tmp_path / "rsem") == (["A01", "A02"], GENES)
    assert first_sample(tmp_path / "rsem", transcripts=write("T1,X\nT2,X\nT3,Y\n"))[1] == {"X": 2, "Y": 1}
    write("", "rsem/A03/A03.genes.results")
    with pytest.raises(InputError, match=r"A03\.genes\.results holds no table"):
        read_expression(tmp_path / "rsem")


@pytest.mark.parametrize("kind", ["tar", "xztar", "zip"])
def test_an_archive_of_sample_files_as_geo_serves_it(write, load, tmp_path, series_matrix, kind):
    for name in ("GSM1_first.counts.txt.gz", "GSM2_second.counts.txt.gz"):
        write(gzip.compress(HTSEQ.encode()), f"raw/{name}")
    path = shutil.make_archive(tmp_path / "GSE1_RAW", kind, tmp_path / "raw")
    cohort = load(expression=path, samples=write(series_matrix), label="disease state")
    assert cohort.labels.to_dict() == {"GSM1_first": "AML", "GSM2_second": "MDS"}


def test_a_tar_that_ends_between_two_files_is_cut_off(write, tmp_path):
    with tarfile.open(tmp_path / "all.tar", "w", format=tarfile.USTAR_FORMAT) as archive:
        for name in "abc":
            archive.add(write(HTSEQ), f"{name}.txt")
    with pytest.raises(InputError, match="cut off"):
        read_expression(write((tmp_path / "all.tar").read_bytes()[:2048]))


@pytest.mark.parametrize("module", [gzip, bz2, lzma, zstd])
def test_compressed_files_are_read_whole_or_refused(write, module):
    packed = module.compress(RSEM.encode())
    assert first_sample(write(packed))[1] == GENES
    with pytest.raises(InputError, match="cut off"):
        read_expression(write(packed[:-6]))


@pytest.mark.parametrize("read", [read_expression, read_table])
def test_a_file_that_unpacks_a_thousandfold_is_refused(write, read):
    with pytest.raises(InputError, match="more than 200 times its size"):
        read(write(gzip.compress(b"0" * 5_000_000, 6) * 200))


@pytest.mark.parametrize(
    "name",
    ["matrix.rds", "turned.rds", "frame.rds", "id_column.rds", "sparse.rds", "dense.h5ad", "sparse.h5ad"],
)
def test_files_that_r_and_anndata_wrote(r_results, name):
    cohort = load_unlabelled(r_results / "formats" / name, scale="log")
    np.testing.assert_array_equal(cohort.values, [[0, 2.5, 7, 0], [4, 0, 8, 1], [5, 6, 0, 3]])
    assert (list(cohort.values.index), cohort.genes.tolist()) == (["S1", "S2", "S3"], [*GENES, "AR"])


def test_fields_and_layers_of_anndata_and_a_sheet_from_r(r_results):
    stored = read_stored(Source(r_results / "formats/dense.h5ad", member="doubled"))
    assert stored.values.iloc[0].tolist() == [0, 5, 14, 0]
    for fields in (stored.samples, read_table(r_results / "formats/samples.rds")):
        assert fields[["label", "age"]].fillna("").to_numpy().tolist() == [
            ["case", "61"],
            ["", "70"],
            ["control", ""],
        ]


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (gzip.compress(b"@\0\0\0\x04\0\0\0"), "CEL.*oligo::rma"),
        (gzip.compress(b"BAM\x01"), "aligned reads.*Salmon"),
        (gzip.compress(b"RDX3\nX\n"), "RData.*saveRDS"),
        (b"IDAT\x03\0", "IDAT.*read.idat"),
        ("%%MatrixMarket matrix coordinate\n", "Matrix Market.*h5ad"),
        (table("gene baseMean log2FoldChange stat pvalue", "{0} {1} 1 2 0.1"), "statistics"),
        (table("kind S1 S2", "coding {1} 1"), "'kind' only repeats coding"),
        (table("", "{0} {1} 12 13"), "starts with values"),
        (table("sample gene value", "A {0} {1}\nB {0} 1", "A TP53 2"), "several rows for A and TP53"),
        (",S1,S2\n" + "".join(f"{n},5.5,6.5\n" for n in range(1, 30)), "row numbers"),
        (
            ",x1,x2,x3\n" + "".join(f"y{n},5.5,6.5,7\n" for n in range(4)),
            r"\(x1, x2, x3\).*\(y0.*`samples_in`",
        ),
    ],
    ids=range(11),
)
def test_what_cannot_be_read_is_named_with_the_way_on(write, content, advice):
    with pytest.raises(InputError, match=advice):
        read_expression(write(content))


def test_other_r_objects_are_named(r_results):
    with pytest.raises(InputError, match=r"an R ExpressionSet.*`exprs\(x\)`"):
        read_expression(r_results / "formats/expression_set.rds")


def test_samples_may_bear_the_names_of_statistics_and_genes_those_of_annotation(write):
    assert list(read_expression(write(table("gene A B T", "{0} {1} 1 2"))).index) == ["A", "B", "T"]
    assert list(read_expression(write("sample,GC,MAX,TP53\nS1,1.5,2,3\nS2,2.5,3,4\n"))) == [
        "GC",
        "MAX",
        "TP53",
    ]


@pytest.mark.parametrize("names", ["P1 P1_norm", "FLAG_1 Total_RNA_1", "SD_1 GC_1"])
def test_samples_whose_names_only_resemble_measures_stay(write, names):
    assert first_sample(write(table(f"gene {names}", "{0} {1} 1"))) == (names.split(), GENES)


def test_symbols_serve_beside_other_ids_and_those_ids_beside_symbols(write):
    assert first_sample(write(table(" A01 ensembl_id", "{0} {1} ENSG0{2}")))[1] == GENES
    genes = load_unlabelled(write(table("gene_id gene_name A01", "ENSG0{2}.1 {0} {1}"))).genes
    dictionary = build_dictionary(["ENSG01", "ENSG03"], [genes], gene_ids="auto", downloads={})
    assert dictionary.translate(genes).fillna("").tolist() == ["ENSG01", "", "ENSG03"]


def test_the_example_files_hold_one_matrix(shared_data):
    cases = shared_data.parent / "cases"
    base = read_expression(cases / "00-base/train.tsv")
    for name in (
        "10*/magetab.txt",
        "11*/column_fields.gct",
        "11*/numeric_row_field.gct",
        "16*/study",
        "18*/xena.tsv",
    ):
        assert read_expression(next(cases.glob(name))).equals(base), name
    for name in ("02*/train.tsv", "06*/avg_signal.txt", "06*/non-normalized.txt"):
        cohort = load_unlabelled(next(cases.glob(name)), scale="linear")
        assert (cohort.genes.tolist(), list(cohort.values.index)) == (list(base), list(base.index))
        np.testing.assert_allclose(2**cohort.values, 2**base, atol=0.51)


def test_a_sparse_matrix_too_large_to_hold_is_refused(r_results, monkeypatch):
    monkeypatch.setattr("eigenvote.io.arrays.machine_bytes", lambda: 100)
    for name in ("sparse.h5ad", "sparse.rds"):
        with pytest.raises(InputError, match="half this machine's memory"):
            read_expression(r_results / "formats" / name)


def test_predict_reads_the_measure_that_it_is_asked_for(r_results, write):
    models = r_results / "models"
    values = read_expression(models / "simulated_samples.tsv").T
    path = write(values.add_suffix("_value").join((0 * values).add_suffix("_TPM")))
    clean, chosen = (
        CliRunner().invoke(app, ["predict", str(models / "format1-robust.eigenvote"), *arguments])
        for arguments in ([str(models / "simulated_samples.tsv")], [str(path), "--member", "value"])
    )
    assert clean.exit_code == 0
    assert chosen.stdout == clean.stdout
    assert "Left out: measures other than value (TPM)" in chosen.stderr
