"""Read expression in any local format."""

from pathlib import Path

import pandas as pd

from eigenvote.errors import InputError, listing
from eigenvote.io.faults import blaming
from eigenvote.io.formats.catalogue import identify
from eigenvote.io.source import Source
from eigenvote.io.stored import Stored


def read_expression(
    path: str | Path, *, samples_in: str = "auto", platform: str | None = None, member: str | None = None
) -> pd.DataFrame:
    """Read expression as a study does, but leave its values as stored.

    Parameters
    ----------
    path : str or Path
        A file, folder or archive in any format of docs/formats.md, which is told by the content.
    samples_in : {"auto", "columns", "rows"}
        Where a plain table has its samples.
    platform : str, optional
        Which platform of a SOFT family.
    member : str, optional
        Which file, sheet, layer or measure, of several.

    Returns
    -------
    DataFrame of shape (samples, features)
        With ids as text.

    Raises
    ------
    InputError
        If the source is damaged, or could be read in more than one way.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = (path := Path(folder, "counts.csv")).write_text("gene,length,S1,S2\\nTP53,2512,7,9\\n")
    ...     read_expression(path).to_dict("index")
    {'S1': {'TP53': 7.0}, 'S2': {'TP53': 9.0}}
    """
    source = Source(Path(path).expanduser(), member=member, platform=platform, samples_in=samples_in)
    return read_stored(source).values.rename_axis(index="sample", columns=None)


def read_stored(source: Source) -> Stored:
    with blaming(source.path):
        stored = identify(source).read(source)
        if stored.values.empty:
            raise InputError(f"{source.path} has no values of genes. Check that it is the expression table.")
        if not (ids := stored.values.index).is_unique:
            twice = listing(ids[ids.duplicated()].unique())
            raise InputError(f"{source.path} has several samples named {twice}. Keep one.")
    return stored
