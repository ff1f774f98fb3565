"""Turn cells of text into numbers, however a spreadsheet or a locale has written them."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from eigenvote.errors import InputError
from eigenvote.io.tables import MISSING

NO_VALUE = (*MISSING, "None", "-", ".", "?")
NUMBER = re.compile(r"[-+\u2212]?(\d[\d.,\s']*|[.,]\d+)([eE][-+]?\d+)?|[-+]?inf(inity)?", re.IGNORECASE)
GROUPED = {",": r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", ".": r"[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?"}
EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


def is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell))


def find_decimal_mark(cells: Sequence[str], delimiter: str, name: str) -> str:
    """The point or the comma, by the first number that can be read in one way only."""
    marked = [cell for cell in cells if ("," in cell or "." in cell) and is_number(cell)]
    for cell in marked:
        if not EITHER.fullmatch(cell):
            last = max(",.", key=cell.rfind)
            return last if cell.count(last) == 1 else ",.".replace(last, "")
    if not marked:
        return "."
    # Three decimals are written for every number or none. Beside a bare 567, 1.234 may well be a count.
    mark = marked[0][-4]
    beside_hundreds = any(len(cell) == 3 and cell.isdigit() for cell in cells)
    if mark == "," and (beside_hundreds or delimiter == ","):
        return "."
    if not beside_hundreds and (mark == "." or delimiter == ";"):
        return mark
    raise InputError(
        f"In {name}, the mark in {marked[0]} could set off decimals or thousands. "
        "Save the file with decimal points and no thousands separators."
    )


def to_numbers(
    cells: np.ndarray, decimal: str, *, rows: Sequence[str], columns: Sequence[str], name: str
) -> np.ndarray:
    """Floats of the same shape, NaN where missing. `rows` and `columns` name a cell that is no number."""
    text = pd.Series(cells.ravel(), dtype="str").str.replace("\u2212", "-")
    text = text.str.replace("(\\d)[ '\u00a0\u202f](\\d{3})", r"\1\2", regex=True)
    thousands = ",.".replace(decimal, "")
    text = text.mask(text.str.fullmatch(GROUPED[thousands]), text.str.replace(thousands, ""))
    text = text.mask(text.isin(NO_VALUE)).str.replace(decimal, ".")
    try:
        return text.astype("float64").to_numpy().reshape(cells.shape)
    except ValueError:
        wrong = text.notna() & pd.to_numeric(text, errors="coerce").isna()
        row, column = np.unravel_index(wrong.argmax(), cells.shape)
        raise InputError(
            f"In {name}, '{cells[row, column]}' in row '{rows[row]}', column '{columns[column]}' is not a "
            "number. Correct it, or leave the cell empty if the value is missing."
        ) from None
