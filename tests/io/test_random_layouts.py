"""Write a known matrix in a random layout and read it back: equal or refused, never different."""

import bz2
import csv
import gzip
import lzma
import random
from string import ascii_uppercase

import numpy as np
import pandas as pd

from eigenvote.errors import InputError
from eigenvote.io.expression import read_expression

FEATURES = [
    lambda draw, n: "".join(draw.choices(ascii_uppercase, k=4)) + str(n),
    lambda draw, n: f"ENSG{7 * n:011d}.{draw.randint(1, 9)}",
    lambda draw, n: f"{200000 + n}_s_at",
    lambda draw, n: f"MSTRG.{n}|G{n}",
    lambda draw, n: str(1000 + 137 * n),
]
SAMPLES = ["GSM{}", "S{}", "0{}", "tumour {}", "P{}_T", "TCGA-A1-{}-01A", "ctrl-{}, rep"]
ANNOTATIONS = {
    "Length": lambda draw: draw.randint(200, 9000),
    "gc_content": lambda draw: round(draw.random(), 2),
    "start_position": lambda draw: draw.randint(1, 10**8),
    "Entrez Gene ID": lambda draw: draw.randint(1, 10**5),
    "log2FoldChange": lambda draw: round(draw.gauss(), 3),
    "adj.P.Val": lambda draw: round(draw.random(), 4),
    "mean": lambda draw: round(draw.uniform(2, 9), 2),
    "biotype": lambda draw: draw.choice(["coding", "lncRNA"]),
    "Description": lambda draw: (
        draw.choice(['a "long" name', "two\nlines; or, more", "5' end"]) + str(draw.random())
    ),
}


def random_matrix(draw):
    shape = draw.choice([(1, 30), (3, 25), (6, 40), (12, 30), (25, 28), (40, 25)])
    values = (
        np.random.default_rng(draw.getrandbits(32)).lognormal(3, 1.5, shape).round(draw.choice([0, 2, 4]))
    )
    values.flat[draw.sample(range(values.size), draw.choice([0, 3]))] = np.nan
    feature, sample = draw.choice(FEATURES), draw.choice(SAMPLES)
    return pd.DataFrame(
        values,
        [sample.format(1001 + n) for n in range(shape[0])],
        [feature(draw, n) for n in range(shape[1])],
    )


def genes_in_rows(draw, matrix):
    table = matrix.T
    if companion := draw.choice(["", "", "", "{}.Detection Pval", "{}_call", "{}_count"]):
        own = "{}_TPM" if "count" in companion else "{}"
        pairs = [
            ((own.format(name), cells), (companion.format(name), cells * 0 + 1))
            for name, cells in table.items()
        ]
        table = pd.DataFrame(dict(column for pair in pairs for column in pair))
    # Beside ids that are bare numbers, Entrez ids would serve as well.
    headings = [each for each in ANNOTATIONS if not ("Entrez" in each and table.index[0].isdigit())]
    for heading in draw.sample(headings, draw.choice([0, 1, 3])):
        table.insert(
            draw.choice([0, table.shape[1]]), heading, [ANNOTATIONS[heading](draw) for _ in table.index]
        )
    # Xena heads its genes `sample`. Above bare numbers, nothing would show that it is not meant.
    corners = ["gene", "", "ID", "Probe Set ID", "tracking", *["sample"] * (not table.index[0].isdigit())]
    table = table.reset_index(names=draw.choice(corners))
    if table.columns[0] in ("gene", "ID") and draw.random() < 0.3:
        table.insert(0, "class", "Endogenous")
    return table


def samples_in_rows(draw, matrix):
    table = matrix.copy()
    if draw.random() < 0.5:
        table.insert(draw.choice([0, table.shape[1]]), "group", draw.choices(["ill", "well"], k=len(table)))
    return table.reset_index(names=draw.choice(["sample", "", "Sample ID", "ID"]))


def long(draw, matrix):
    sample, gene, value = draw.choice(
        [("sample", "gene", "value"), ("variable", "gene_id", "TPM"), ("Var2", "Var1", "x")]
    )
    table = matrix.rename_axis(index=sample, columns=gene).stack().rename(value).reset_index()
    if draw.random() < 0.3:
        table["age"] = table[sample].factorize()[0] + 40
    return table[draw.sample(list(table), table.shape[1])]


def saved(draw, table):
    if table.columns[0] and draw.random() < 0.3:
        table.insert(0, "", range(1, len(table) + 1))
    delimiter = draw.choice("\t\t,;")
    text = table.to_csv(
        sep=delimiter,
        index=False,
        decimal=draw.choice(".,") if delimiter == ";" else ".",
        na_rep=draw.choice(["", "NA", "NaN", "#N/A"]),
        quoting=draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC]),
        float_format=draw.choice([None, "%.10g"]),
    )
    if not table.columns[0] and draw.random() < 0.5:
        text = text.partition(delimiter)[2]
    text = draw.choice(["", "", "\ufeff", "# made on Monday\n", "Table S1\n\n"]) + text
    content = text.replace("\n", draw.choice(["\n", "\r\n"])).encode()
    return draw.choice(
        [bytes, bytes, gzip.compress, bz2.compress, lambda data: lzma.compress(data, preset=0)]
    )(content)


def outcome(seed, path):
    draw = random.Random(seed)
    matrix = random_matrix(draw)
    layout = draw.choice([genes_in_rows, genes_in_rows, samples_in_rows, long][: 4 if len(matrix) > 1 else 3])
    path.write_bytes(saved(draw, layout(draw, matrix)))
    try:
        found = read_expression(path)
    except InputError:
        return "refused"
    return "equal" if found.equals(matrix) else f"different with seed {seed}"


def test_a_matrix_in_any_layout_is_read_back_equal_or_refused(tmp_path):
    outcomes = [outcome(seed, tmp_path / "table") for seed in range(100)]
    assert set(outcomes) <= {"equal", "refused"}
    assert outcomes.count("equal") >= 85
