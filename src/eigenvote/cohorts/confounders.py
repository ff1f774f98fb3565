"""Find fields of the sample sheet, such as a site or a date, that almost give the label."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from eigenvote.cohorts import fields

LEAST_AGREEMENT = 0.8
FALSE_ALARMS = 0.01  # for a whole sheet
NEIGHBOURS = 5  # on either side, in the order of a number or a date
DATE_WORDS = {"date", "scan", "scanned", "processed", "submission"}
# Findings about the disease go with its classes by nature, and a classifier should learn them.
DISEASE_WORDS = {
    *(
        "label",
        "class",
        "group",
        "diagnosis",
        "disease",
        "condition",
        "phenotype",
        "status",
        "type",
        "subtype",
    ),
    *("histology", "histological", "grade", "stage", "response", "recist", "outcome", "cluster", "title"),
    *fields.ENDPOINT_WORDS,
    *fields.EVENT_WORDS,
}
DATE = r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ]\w{1,9}[-/. ]\d{2,4}|[A-Za-z]{3,9} \d\d?,? \d{4}"


@dataclass(frozen=True)
class Confounder:
    """A field from which a class can be guessed without any gene."""

    field: str
    class_name: str
    """The class that it tells from the others best."""
    agreement: float
    """The balanced accuracy of that guess, each sample's made from the other samples."""

    def sentence(self) -> str:
        """The finding, in words for the user."""
        return (
            f"The field '{self.field}' alone tells {self.class_name} from the other samples with a balanced "
            f"accuracy of {self.agreement:.0%}, so the classifier may have learned it and not the disease."
        )


def find_confounders(
    samples: pd.DataFrame, labels: pd.Series, *, skip: Collection[str] = ()
) -> tuple[Confounder, ...]:
    """Find the fields that almost give the label, the closest first.

    Ids, follow-up times and fields that restate or define the label are passed over. A field that gives the
    label without fail is taken to define it, unless it is a date or is named as a batch is.

    Parameters
    ----------
    samples : DataFrame of shape (samples, fields)
        As text.
    labels : Series
        By sample: its class, or NaN.
    skip : collection of str
        Fields to pass over, such as the study's `label` and `patient`.

    Returns
    -------
    tuple of Confounder

    Examples
    --------
    >>> labels = pd.Series(["case"] * 20 + ["control"] * 20)
    >>> sheet = pd.DataFrame({"site": ["north"] * 18 + ["south"] * 22, "ill": ["1"] * 20 + ["0"] * 20})
    >>> find_confounders(sheet, labels)
    (Confounder(field='site', class_name='case', agreement=0.95),)
    """
    labels = labels.dropna()
    samples = samples.loc[labels.index]
    passed_over = [*skip, *fields.follow_up_times(samples)]
    label_words = {word for name in skip for word in fields.name_words(name)}
    label_words = (label_words - fields.ID_WORDS - fields.OWNER_WORDS) | DISEASE_WORDS
    class_names = tuple(str(name).lower() for name in labels.unique())
    found = []
    for name in samples.columns.difference(passed_over):
        text, words = fields.recorded(samples[name]), set(fields.name_words(name))
        dates = _as_dates(text)
        if text.str.lower().isin(class_names).all():
            continue
        if dates is not None or words & (fields.BATCH_WORDS | DATE_WORDS):
            order = fields.as_numbers(text).dropna() if dates is None else dates
            guesses = _guesses([order, fields.read_trait(text, categorical=True)], labels)
            limit = FALSE_ALARMS
        else:
            guesses = _guesses([fields.read_trait(text), fields.read_trait(text, categorical=True)], labels)
            limit = FALSE_ALARMS / samples.shape[1]
            # As `er_ihc` is to the class `ERpos`.
            names_a_class = any(of.startswith(word) for word in words if len(word) > 1 for of in class_names)
            if words & label_words or names_a_class or any(guess.without_fail for guess in guesses):
                continue
        close = [
            guess
            for guess in guesses
            if guess.agreement >= LEAST_AGREEMENT and guess.pvalue * len(guesses) < limit
        ]
        if close:
            found.append(Confounder(name, max(close).class_name, max(close).agreement))
    return tuple(sorted(found, key=lambda confounder: -confounder.agreement))


class _Guess(NamedTuple):
    agreement: float
    class_name: str
    pvalue: float
    without_fail: bool
    """Whether the field's levels, or one cut of it, give every sample's membership."""


def _guesses(readings: list[pd.Series | None], labels: pd.Series) -> list[_Guess]:
    """Each reading of a field against each class that has two samples, and two outside it."""
    guesses = []
    for reading in readings:
        if reading is not None:
            sizes = labels[reading.index].value_counts().sort_index()
            names = sizes.index[sizes.between(2, len(reading) - 2)][: 1 if len(sizes) == 2 else None]
            guesses += [_guess(reading, labels[reading.index] == name, name) for name in names]
    return guesses


def _as_dates(text: pd.Series) -> pd.Series | None:
    """Days, if every value starts with a date. The order of day and month is the one that fits them all."""
    days = text.str.extract(f"^({DATE})", expand=False)
    if len(days) < fields.FEWEST_SAMPLES or days.hasnans:
        return None
    leading = days.str.extract(r"^(\d\d?)\D", expand=False).astype(float)
    dates = pd.to_datetime(days, format="mixed", dayfirst=bool(leading.max() > 12), errors="coerce")
    return None if dates.hasnans else (dates - dates.min()).dt.days.astype(float)


def _guess(field: pd.Series, members: pd.Series, class_name: str) -> _Guess:
    """Guess each sample's membership from the others of its level, or from its neighbours in order."""
    inside, count = members.to_numpy(), int(members.sum())
    if field.dtype == float:
        # Sheets are often sorted by class, so ties must not keep their order.
        order = np.lexsort((np.random.default_rng(0).random(len(field)), field.to_numpy()))
        lower, upper = sorted((field[inside], field[~inside]), key=np.mean)
        without_fail = lower.max() < upper.min()
        inside = inside[order]
        groups = pd.Series(inside, dtype=float).rolling(2 * NEIGHBOURS + 1, center=True, min_periods=1)
        alike, sizes = groups.sum().to_numpy(), groups.count().to_numpy()
    else:
        levels = members.groupby(field)
        alike, sizes = levels.transform("sum").to_numpy(), levels.transform("size").to_numpy()
        without_fail = ((alike == 0) | (alike == sizes)).all()
    guessed = (alike - inside) * (len(inside) - 1) > (sizes - 1) * (count - inside)
    agreement = (guessed[inside].mean() + (~guessed[~inside]).mean()) / 2
    correlation = np.corrcoef(guessed, inside)[0, 1] if agreement > 0.5 else 0
    # Each sample is both guessed and a witness, which doubles the variance under the null.
    pvalue = special.ndtr(-correlation * np.sqrt(len(inside) / 2))
    return _Guess(float(agreement), class_name, float(pvalue), bool(without_fail))
