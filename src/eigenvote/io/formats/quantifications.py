"""What RNA-Seq tools write: Salmon, Sailfish, kallisto, RSEM, HTSeq and featureCounts."""

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path, PurePosixPath

import numpy as np
import pandas as pd

from eigenvote.errors import InputError, listing
from eigenvote.io.formats.matrix import UNNAMED_SAMPLE
from eigenvote.io.formats.stored import Stored

TOOL_FILES = ("quant.sf", "abundance.tsv")
READS = {"NumReads", "est_counts", "expected_count"}
COORDINATES = {"Chr", "Start", "End", "Strand", "Length"}
# HTSeq's and STAR's tallies of the reads that they gave to no gene.
TALLY = (
    "(__)?(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)"
    "|N_(unmapped|multimapping|noFeature|ambiguous)"
)
EXTENSIONS = re.compile(
    r"([._]?ReadsPerGene\.out|[._](gz|txt|tsv|csv|tab|sf|quant|counts?|htseq|genes|results|xlsx|parquet))+$",
    re.IGNORECASE,
)
ALIGNMENT = re.compile(r"[._]?(Aligned)?(\.(sortedByCoord|sorted|out))*\.[bs]am$")


def refuse_star(start: str, path: Path) -> None:
    if re.match(r"N_unmapped(\t\d+){3}\n", start):
        raise InputError(
            f"{path} is STAR's ReadsPerGene, which counts each gene in three ways. Keep the one that fits "
            "the library: `cut -f1,2` if unstranded, `cut -f1,3` if forward, `cut -f1,4` if reverse."
        )


def recognise_tool(table: Stored, path: Path) -> Stored:
    """The samples of a tool's output under their own names, without its other columns and tallies."""
    values = table.values
    if READS & set(values.index) and (tpm := [name for name in values.index if name.lower() == "tpm"]):
        values = values.loc[tpm].set_axis([sample_name(path)])
        transcripts = values.columns.name != "gene_id"
        return Stored(values, scale="tpm", holds_transcripts=transcripts)
    if set(table.features.columns) >= COORDINATES:
        names = pd.Index([ALIGNMENT.sub("", PurePosixPath(name).name) for name in values.index], dtype="str")
        return Stored(values.set_axis(names if names.is_unique else values.index), scale="counts")
    if list(values.index) == [UNNAMED_SAMPLE]:
        table = replace(table, values=values.set_axis([sample_name(path)]), oriented=True)
    if (tallies := values.columns.str.fullmatch(TALLY)).any():
        genes = table.values.loc[:, ~tallies]
        return Stored(genes, features=table.features[~tallies], scale="counts")
    return table


def sample_name(path: Path) -> str:
    if path.name.removesuffix(".gz") in TOOL_FILES:
        return path.absolute().parent.name
    return EXTENSIONS.sub("", path.name)


def sample_files(folder: Path, besides: Collection[Path]) -> list[Path]:
    """A tool's file in each sub-folder, or else the folder's own files other than `besides`."""
    for prefix in ("", "*/"):
        found = {
            file.parent: file
            for name in TOOL_FILES
            for end in (".gz", "")
            for file in folder.glob(prefix + name + end)
        }
        if found:
            return sorted(found.values())
    files = sorted(
        file
        for file in folder.iterdir()
        if file.is_file()
        and not any(map(file.samefile, besides))
        and not re.match(r"[.~]|readme|.*\.(summary|log|md)$", file.name, re.IGNORECASE)
    )
    if not files:
        raise InputError(f"{folder} holds no file for each sample and no sub-folders with a quant.sf.")
    return files


def join_samples(parts: dict[Path, Stored]) -> Stored:
    """One sample from each file. All must have been quantified against the same features."""
    first_path, first = next(iter(parts.items()))
    features = first.values.columns
    rows = []
    for path, part in parts.items():
        if len(part.values) != 1:
            raise InputError(f"{path} holds {len(part.values)} samples. A folder must have one in each file.")
        if part.values.columns.equals(features):
            rows.append(part.values.to_numpy()[0])
        elif (odd := features.symmetric_difference(part.values.columns)).empty and features.is_unique:
            rows.append(part.values.reindex(columns=features).to_numpy()[0])
        else:
            raise InputError(
                f"{path} and {first_path} list different features ({listing(odd)}). "
                "Quantify all samples against one reference."
            )
    names = pd.Index([sample_name(path) for path in parts], dtype="str")
    return replace(first, values=pd.DataFrame(np.array(rows), names, features, copy=False), oriented=True)
