"""Read expression in any local format."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd

from eigenvote.io.formats import cbioportal, gct, matrix, quantifications, series_matrix, soft
from eigenvote.io.formats.stored import Stored
from eigenvote.io.orientation import orient
from eigenvote.io.tables import PARQUET, WORKBOOKS
from eigenvote.io.text import first_bytes, open_text, opening


def read_expression(
    path: str | Path, *, samples_in: str = "auto", platform: str | None = None
) -> pd.DataFrame:
    """Samples x features, with values as stored and ids as text.

    `path` is a table (text, gzip, xlsx, Parquet), a GEO series matrix or SOFT file, a GCT file, a cBioPortal
    study, an RNA-Seq tool's output, or a folder with a file for each sample. Salmon and its kin give TPM.
    `samples_in` (`columns` or `rows`) orients a plain table; `platform` picks from a SOFT family.
    """
    values = orient(read_stored(Path(path), platform=platform), samples_in=samples_in).values
    return values.rename_axis(index="sample", columns=None)


def read_stored(
    path: Path, *, platform: str | None = None, member: str | None = None, besides: Collection[Path] = ()
) -> Stored:
    """The format is told by the content, never by the name. `besides` are no samples of a folder."""
    if path.is_dir():
        if cbioportal.is_study_folder(path):
            return cbioportal.read_study(path, member=member)
        return quantifications.join_samples(
            {file: read_stored(file) for file in quantifications.sample_files(path, besides)}
        )
    if first_bytes(path).startswith(WORKBOOKS):
        return quantifications.recognise_tool(matrix.read_workbook_matrix(path, member=member), path)
    if first_bytes(path).startswith(PARQUET):
        return matrix.read_parquet_matrix(path)
    start = opening(path)
    if cbioportal.is_archive(start):
        return cbioportal.read_study(path, member=member)
    if series_matrix.is_series_matrix(start):
        return series_matrix.read_series_matrix(path)
    if soft.is_soft(start):
        return soft.read_soft(path, platform=platform)
    if gct.is_gct(start):
        return gct.read_gct(path)
    quantifications.refuse_star(start, path)
    with open_text(path) as stream:
        return quantifications.recognise_tool(matrix.read_text_matrix(stream, str(path)), path)
