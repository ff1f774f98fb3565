"""Read the samples' fields, which are kept as text, as numbers or as groups."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from eigenvote.io.words import plain

NOT_RECORDED = ("", "na", "n/a", "#n/a", "nan", "null", "unknown", "not available", "-", "--", ".", "?")
FEWEST_SAMPLES = 4
FEWEST_SERIAL_NUMBERS = 15  # fewer whole numbers can be distinct and close together by chance
# Words of a field's name.
ID_WORDS = {"id", "ids", "identifier", "accession", "barcode", "index", "idx", "no", "nr", "num", "number"}
OWNER_WORDS = {"sample", "patient", "subject", "case", "donor", "specimen", "participant", "individual"}
OWNER_WORDS |= {"row", "pid", "patientid", "sampleid", "subjid"}
BATCH_WORDS = {
    *("batch", "site", "center", "centre", "hospital", "clinic", "institute", "institution", "lab"),
    *("laboratory", "plate", "chip", "slide", "lane", "flowcell", "run", "scanner", "instrument", "platform"),
    *("operator", "technician", "kit", "lot", "cohort", "study", "series", "dataset", "country"),
}
ENDPOINT_WORDS = {"os", "rfs", "dfs", "pfs", "pfi", "dfi", "dss", "efs", "mfs", "dmfs", "drfs", "ttp", "tte"}
ENDPOINT_WORDS |= {"survival", "surv", "follow", "followup", "fu", "futime", "survtime"}
EVENT_WORDS = {"event", "death", "dead", "died", "vital", "censor", "censored", "relapse", "recurrence"}
EVENT_WORDS |= {"progression", "metastasis", "fustat"}
TIME_WORDS = {"time", "t", "days", "day", "weeks", "months", "month", "years", "yrs"}


def recorded(field: pd.Series) -> pd.Series:
    text = field.dropna().astype("str").str.strip()
    return text[~text.str.lower().str.strip("[]").isin(NOT_RECORDED)]


def as_numbers(text: pd.Series) -> pd.Series:
    """NaN for anything but a finite number, written with a decimal point or comma."""
    # Where every comma has three digits after it, it may mark thousands.
    if text.str.fullmatch(r"-?\d+,(\d{1,2}|\d{4,})|-?0,\d+").any():
        text = text.str.replace(",", ".")
    numbers = pd.to_numeric(text, errors="coerce")
    return numbers.where(np.isfinite(numbers)).astype(float)


def read_trait(field: pd.Series, *, categorical: bool = False) -> pd.Series | None:
    """The recorded values: numbers if all are and they measure something. None for a constant, or for ids."""
    text = recorded(field)
    levels = text.nunique()
    if len(text) < FEWEST_SAMPLES or levels < 2:
        return None
    numbers = as_numbers(text)
    if not categorical and numbers.notna().all() and not _are_codes(numbers, name_words(field.name)):
        return numbers if numbers.nunique() > 1 else None
    return text if 2 * levels <= len(text) else None


def name_words(name: object) -> list[str]:
    """The words of a field's name, in lower case.

    Examples
    --------
    >>> name_words("PatientID"), name_words("t.dmfs"), name_words("OS_MONTHS")
    (['patient', 'id'], ['t', 'dmfs'], ['os', 'months'])
    """
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", str(name))]


def names_its_owner(name: object) -> bool:
    """Whether a field is named as a sample's or a patient's id is."""
    words = set(name_words(name))
    return bool(words & ID_WORDS or words == {"patient"}) and words <= ID_WORDS | OWNER_WORDS


def _are_codes(numbers: pd.Series, words: list[str]) -> bool:
    """Whether numbers only name a sample, a patient or a batch."""
    if (numbers % 1).any():
        return False
    named = bool(words) and set(words) <= ID_WORDS | OWNER_WORDS | BATCH_WORDS
    named |= bool({"id", "identifier", "accession", "barcode"} & set(words))
    in_order = numbers.is_monotonic_increasing or numbers.max() - numbers.min() < 2 * len(numbers)
    return named or (len(numbers) >= FEWEST_SERIAL_NUMBERS and numbers.is_unique and in_order)


def follow_up_times(samples: pd.DataFrame) -> list[str]:
    """The fields that hold a time to an event, which is only a lower bound for those who had none.

    Parameters
    ----------
    samples : DataFrame of shape (samples, fields)
        As text.

    Returns
    -------
    list of str

    Examples
    --------
    >>> sheet = pd.DataFrame({"time": list("3958"), "event": list("0110"), "age_years": list("6758")})
    >>> follow_up_times(sheet)
    ['time']
    """
    words = {name: set(name_words(name)) for name in samples}
    has_events = any(found & {*EVENT_WORDS, "status"} for found in words.values())

    def is_time(name: str) -> bool:
        if words[name] & TIME_WORDS:
            return bool(words[name] & (ENDPOINT_WORDS | EVENT_WORDS)) or (
                has_events and words[name] <= TIME_WORDS
            )
        return bool(words[name] & ENDPOINT_WORDS) and not words[name] & {*EVENT_WORDS, "status", "e"}

    return [name for name in samples if is_time(name) and as_numbers(recorded(samples[name])).nunique() > 2]


def batch_levels(field: pd.Series) -> pd.Series:
    """Spelt in one way, so that 1.0 is the batch 1."""
    return field.astype("str").map(plain, na_action="ignore")


def linear_terms(samples: pd.DataFrame, batches: Sequence[str], covariates: Sequence[str]) -> pd.DataFrame:
    """Samples x each level of a batch field and each covariate; NaN where a field is empty."""
    parts = []
    for field in batches:
        levels = pd.get_dummies(batch_levels(samples[field]), prefix=field, prefix_sep="=", dtype=float)
        parts.append(levels.where(samples[field].notna()))
    parts += [as_numbers(recorded(samples[field])).reindex(samples.index) for field in covariates]
    return pd.concat(parts, axis=1)


def within_classes(table: pd.DataFrame, labels: pd.Series) -> pd.DataFrame:
    return table - table.groupby(labels).transform("mean")
