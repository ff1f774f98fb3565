"""A finished run's tables, for Python."""

import warnings
from pathlib import Path
from textwrap import fill

import pandas as pd

from eigenvote.errors import InputError, suggestion
from eigenvote.io.writing import FORMULA_START
from eigenvote.model.saved_model import SavedModel, load_model
from eigenvote.study.results_folder import UNFINISHED

# Names that users choose. They stay text, even if they read 007, 7157 or NA.
NAMES = """
    sample gene probe cohort class truth predicted source target trait gene_set higher_in towards
""".split()  # noqa: SIM905


class Results:
    """The tables of one run, each an attribute named as its file. docs/outputs.md lists their columns.

    Attributes
    ----------
    folder : Path
    tables : list of str
        The names of the tables that this run has, such as ``metrics``, ``predictions`` and ``modules``.
    model : SavedModel
    """

    def __init__(self, folder: Path, tables: list[str]) -> None:
        self.folder, self.tables = folder, tables

    @property
    def model(self) -> SavedModel:
        return load_model(self.folder / "model.eigenvote")

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name not in (tables := vars(self).get("tables", [])):
            raise AttributeError(f"This run has no table '{name}'. {suggestion(name, tables)}")
        table = vars(self)[name] = _read_table(self.folder / f"{name}.tsv")
        return table

    def __dir__(self) -> list[str]:
        return ["folder", "model", "tables", *self.tables]

    def __repr__(self) -> str:
        return fill(f"Results in {self.folder}, with the tables {', '.join(self.tables)}", 100)


def read_results(folder: str | Path) -> Results:
    """Open the results of a run. Each table is read when it is first used.

    Parameters
    ----------
    folder : str or Path
        A study's ``results/NAME``.

    Returns
    -------
    Results
        With each table as a DataFrame attribute, and the saved model as ``model``.

    Warns
    -----
    UserWarning
        If the run is unfinished, so that its files may not belong together.

    Examples
    --------
    >>> import pathlib, tempfile, eigenvote
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = pathlib.Path(folder, "modules.tsv").write_text("gene\\tmodule\\n7157\\t2\\n")
    ...     eigenvote.read_results(folder).modules.to_dict("records")
    [{'gene': '7157', 'module': 2}]
    """
    folder = Path(folder).expanduser()
    if not (tables := sorted(file.stem for file in folder.glob("*.tsv"))):
        raise InputError(f"{folder} holds no results. A run writes them to results/NAME.")
    if (folder / UNFINISHED).exists():
        warnings.warn(f"The run in {folder} is unfinished. Run its study again.", stacklevel=2)
    return Results(folder, tables)


def _read_table(path: Path) -> pd.DataFrame:
    """Without the apostrophes that keep a spreadsheet from evaluating a name."""
    guard = "^'" + FORMULA_START.removeprefix("^")
    table = pd.read_csv(
        path, sep="\t", dtype=dict.fromkeys(NAMES, "str"), keep_default_na=False, na_values=[""]
    )
    if "predicted_low" in table:  # numbers, and not classes
        table = table.astype({"truth": float, "predicted": float})
    for column in table.select_dtypes("str"):
        table[column] = table[column].str.replace(guard, "", regex=True)
    return table.set_axis(table.columns.str.replace(guard, "", regex=True), axis=1)
