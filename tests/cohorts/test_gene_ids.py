import gzip

import pandas as pd
import pytest

from eigenvote.cohorts.gene_ids import build_dictionary
from eigenvote.errors import InputError

GENES = [
    ("7157", "TP53", "ENSG00000141510", "P53|SHARED"),
    ("2099", "ESR1", "ENSG00000091831", "ESR|SHARED|TP53"),
    ("4735", "SEPTIN2", "ENSG00000168385", "SEPT2"),
]
TABLES = {
    "own": "entrez\tsymbol\tensembl\taliases\n" + "".join("\t".join(gene) + "\n" for gene in GENES),
    "ncbi": "#tax_id\tGeneID\tSymbol\tLocusTag\tSynonyms\tdbXrefs\n"
    + "".join(f"9606\t{n}\t{s}\t-\t{old}\tMIM:2099|Ensembl:{e}\n" for n, s, e, old in GENES),
    "hgnc": "hgnc_id\tsymbol\tname\talias_symbol\tprev_symbol\tentrez_id\tensembl_gene_id\n"
    + "".join(f'HGNC:{n}\t{s}\ta gene\t\t"{old}"\t{n}\t{e}\n' for n, s, e, old in GENES),
}


def translated(dictionary, *ids):
    return dictionary.translate(pd.Series(ids, dtype="str")).fillna("").tolist()


@pytest.mark.parametrize("table", TABLES)
def test_every_kind_of_id_reaches_the_training_gene(write, table):
    dictionary = build_dictionary(["TP53", "ESR1", "SEPT2"], [], gene_ids=write(TABLES[table]), downloads={})
    assert translated(dictionary, "7157", "ENSG00000091831.22", "SEPTIN2") == ["TP53", "ESR1", "SEPT2"]
    assert translated(dictionary, "p53", "TP53", "ESR1|2099") == ["TP53", "TP53", "ESR1"]
    assert translated(dictionary, "SHARED", "2-Sep", "KRT5", None) == [""] * 4


def test_of_two_training_names_for_one_gene_the_current_takes_its_other_ids(write):
    dictionary = build_dictionary(["P53", "TP53"], [], gene_ids=write(TABLES["own"]), downloads={})
    assert translated(dictionary, "7157", "P53") == ["TP53", "P53"]


def test_brainarray_ids_are_entrez_but_affymetrix_probes_are_not():
    dictionary = build_dictionary(["7157_at", "1000_at"], [["7157", "5"]], gene_ids="auto", downloads={})
    assert translated(dictionary, "7157") == ["7157_at"]
    by_entrez = build_dictionary(["1000"], [], gene_ids="none", downloads={})
    assert translated(by_entrez, "1000_at", "AFFX-BioB-5_at") == ["1000", ""]
    assert translated(by_entrez, "1000_at", "1002_f_at") == ["", ""]


def test_a_cohort_on_the_training_array_needs_no_annotation():
    genes = pd.Series(["TP53", "ESR1", "KRT5", None], ["11", "12", "13", "14"], dtype="str")
    dictionary = build_dictionary(genes, [genes.index], gene_ids="auto", downloads={})
    assert translated(dictionary, "12", "11", "14") == ["ESR1", "TP53", ""]
    assert translated(dictionary, "11", "7157", "2099") == [""] * 3


def test_a_table_is_downloaded_only_when_the_kinds_differ(server):
    def build(*ids, gene_ids="auto"):
        return build_dictionary(["TP53", "ESR1"], [ids], gene_ids=gene_ids, downloads=server.downloads)

    assert translated(build("TP53", "KRT5", "KRT6A"), "TP53") == ["TP53"]
    assert translated(build("7157", gene_ids="none"), "7157") == [""]
    assert not server.asked
    with pytest.raises(InputError, match=r"link symbol ids to entrez ids.*by hand.*`gene_ids`"):
        build("7157")
    server.answers["/ncbi_genes"] = [gzip.compress(TABLES["ncbi"].encode())]
    server.answers["/hgnc_genes"] = [TABLES["hgnc"].encode()]
    assert translated(build("7157"), "7157") == translated(build(gene_ids="hgnc"), "P53") == ["TP53"]


def test_a_table_without_ids_is_refused(write):
    with pytest.raises(InputError, match="It has: a, b"):
        build_dictionary(["TP53"], [], gene_ids=write("a,b\n1,2\n"), downloads={})


def test_real_old_symbols_reach_the_entrez_ids_of_their_annotation(shared_data):
    features = pd.read_csv(shared_data / "vdx/features.tsv", sep="\t", dtype="str").dropna()
    table = shared_data / "knowledge/gene_ids.tsv.gz"
    found = build_dictionary(features["entrez"], [], gene_ids=table, downloads={}).translate(
        features["symbol"]
    )
    assert found.notna().mean() > 0.95
    assert (found == features["entrez"])[found.notna()].mean() > 0.995


def test_old_symbols_are_matched_without_a_download(server):
    ours, theirs = ["SEPT2", "PCLAF", "TP53", "AURKA"], ["SEPTIN2", "KIAA0101", "P53", "TP53", "MYC"]
    dictionary = build_dictionary(ours, [theirs], gene_ids="auto", downloads=server.downloads)
    assert translated(dictionary, *theirs) == ["SEPT2", "PCLAF", "", "TP53", ""]
    assert not server.asked
    assert translated(build_dictionary(ours, [], gene_ids="none", downloads={}), "KIAA0101") == [""]


def test_a_cohort_of_entrez_ids_changes_no_other_cohorts_genes(server):
    server.answers["/ncbi_genes"] = [TABLES["ncbi"].replace("P53|", "ONLYNCBI|").encode()]
    symbols = ["ONLYNCBI", "ESR1", "SEPT2", "KRT5"]
    alone, beside = (
        build_dictionary(["TP53", "ESR1", "SEPTIN2"], ids, gene_ids="auto", downloads=server.downloads)
        for ids in ([symbols], [symbols, ["7157", "2099"]])
    )
    assert translated(alone, *symbols) == translated(beside, *symbols) == ["", "ESR1", "SEPTIN2", ""]
    assert translated(beside, "7157", "2099") == ["TP53", "ESR1"]


@pytest.mark.parametrize(
    ("compound", "other"),
    [
        *((form, "ENSG01") for form in ("ENSG01|TP53", "ENSG01.2_TP53", "TP53|ENSG01.2", "TP53_ENSG01")),
        *((form, "7157") for form in ("TP53|7157", "TP53 (7157)", "7157|TP53")),
        ("MSTRG.1|TP53", "MSTRG.9|TP53"),
    ],
)
def test_a_compound_id_matches_by_whichever_half_fits(compound, other):
    for ours, theirs in [("TP53", compound), (other, compound), (compound, "TP53"), (compound, other)]:
        dictionary = build_dictionary([ours], [[theirs]], gene_ids="auto", downloads={})
        assert translated(dictionary, theirs, "MSTRG.1|ESR1") == [ours, ""]


def test_aliases_recover_a_real_old_arrays_symbols(shared_data):
    old = pd.read_csv(shared_data / "vdx/features.tsv", sep="\t", dtype="str").dropna()
    table = pd.read_csv(shared_data / "knowledge/gene_ids.tsv.gz", sep="\t", dtype="str")
    current = old["entrez"].map(table.set_index("entrez")["symbol"])
    found = build_dictionary(current, [], gene_ids="auto", downloads={}).translate(old["symbol"])
    assert (old["symbol"] == current).mean() < 0.92 < 0.97 < (found == current).mean()
    assert (found == current)[found.notna()].mean() > 0.998
