"""A cBioPortal study, whose meta files say what each of its data files holds."""

import re
from dataclasses import replace
from pathlib import Path

import pandas as pd

from eigenvote.errors import InputError, listing
from eigenvote.io.faults import ChoiceError
from eigenvote.io.formats.columns import find_columns, find_header
from eigenvote.io.grid import TextGrid
from eigenvote.io.source import Source
from eigenvote.io.stored import Stored
from eigenvote.io.tables import read_table
from eigenvote.io.text import opening

# For files that no meta file describes, as when a study was copied in part.
EXPRESSION = re.compile(r"data_(mrna|expression|rna_seq).*\.txt", re.IGNORECASE)
CLINICAL = re.compile(r"data_clinical(_(sample|patient)s?)?\.txt")
# Large files of a study that are never read, and so are not unpacked.
OTHER_DATA = re.compile(r"data_((log2_|linear_)?cna|methylation|mutations|sv|rppa|protein)", re.IGNORECASE)


def is_study(source: Source) -> bool:
    names = [file.name for file in source.path.iterdir()]
    return any(map(CLINICAL.fullmatch, names)) or bool(_described(source.path))


def _described(folder: Path) -> dict[str, dict[str, str]]:
    """By data file: the entries of its meta file. Sub-folders such as normals/ hold other samples."""
    metas = (
        {key: value.strip() for key, value in re.findall(r"(?m)^(\w+):(.*)", opening(file))}
        for file in sorted(folder.glob("*[Mm]eta*"))
        if file.is_file()
    )
    return {meta["data_filename"]: meta for meta in metas if "data_filename" in meta}


def read_study(source: Source) -> Stored:
    """The expression file that holds no z-scores, or `member`, with the clinical fields of each sample."""
    folder, described = source.path, _described(source.path)
    offered, preferred, clinical = [], [], []
    for name in sorted(file.name for file in folder.iterdir() if file.is_file()):
        meta = described.get(name, {})
        kind, datatype = meta.get("genetic_alteration_type"), meta.get("datatype", "")
        if kind == "MRNA_EXPRESSION" if kind else EXPRESSION.fullmatch(name):
            offered.append(name)
            if not re.search(r"(?i)z.?score|mirna|outlier", f"{name} {datatype} {meta.get('stable_id')}"):
                preferred.append(name)
        elif (kind == "CLINICAL" and datatype != "TIMELINE") or CLINICAL.fullmatch(name):
            clinical.append(read_table(folder / name))
    if source.member is not None:
        preferred = [source.member] if (folder / source.member).is_file() else []
    if len(preferred) != 1:
        if not offered:
            raise InputError(f"{folder} is a cBioPortal study without expression. Use another study.")
        raise ChoiceError(f"Set `member` to the expression file of {folder} to use: {listing(offered)}.")
    grid = TextGrid(folder / preferred[0])
    body = grid.read(find_columns(grid, *find_header(grid))[0])
    table = body.by(body.text.columns[0])
    others = [name for name in offered if name not in preferred] + ["normals/"] * (
        folder / "normals"
    ).is_dir()
    return replace(table, samples=_clinical_fields(table.values.index, clinical)).leaving_out(
        "other expression", others
    )


def _clinical_fields(ids: pd.Index, tables: list[pd.DataFrame]) -> pd.DataFrame:
    # Without a table of samples, each is named as its patient.
    fields = pd.DataFrame({"SAMPLE_ID": ids, "PATIENT_ID": ids})
    for table in sorted(tables, key=lambda table: "SAMPLE_ID" not in table):
        if (key := "SAMPLE_ID" if "SAMPLE_ID" in table else "PATIENT_ID") not in table:
            raise InputError("A clinical file has no SAMPLE_ID or PATIENT_ID. Use it as cBioPortal gives it.")
        rows = table.dropna(subset=key).drop_duplicates(key)
        fields = fields.drop(columns=rows.columns.drop(key), errors="ignore").merge(rows, "left", key)
    return fields.set_axis(ids)
