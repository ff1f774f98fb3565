"""Choose a cohort's samples and give them labels and patients, as its settings say."""

import re
from dataclasses import dataclass
from pathlib import Path
from textwrap import shorten
from typing import Any

import numpy as np
import pandas as pd

from eigenvote.cohorts.fields import recorded
from eigenvote.cohorts.id_list import read_ids
from eigenvote.cohorts.labels import unify
from eigenvote.cohorts.measures import ONE_GROUP, read_follow_up, read_value
from eigenvote.cohorts.sample_ids import match_ids
from eigenvote.errors import InputError, listing
from eigenvote.io.words import Word, find_fields, find_word, find_words, unknown_word

Settings = dict[str, Any]
type Outcomes = tuple[pd.Series, pd.DataFrame | None]  # labels and measures

ID_FIELD = "sample"
FIELD_SETTINGS = ("label", "time", "event", "patient")


@dataclass(frozen=True)
class Choice:
    labels: pd.Series
    """By chosen sample, in the source's order."""
    measures: pd.DataFrame | None
    patients: pd.Series | None
    notes: tuple[str, ...]


def choose_samples(
    fields: pd.DataFrame,
    spec: Settings,
    files: dict[str, str],
    *,
    training: bool,
    seed: int,
    outcome: str = "classes",
) -> Choice:
    fields = fields.assign(**{ID_FIELD: fields.index}) if ID_FIELD not in fields else fields
    _check_names(fields, spec)
    needed, read_outcome = OUTCOME_READERS[outcome]
    absent = needed.keys() - spec.keys()
    notes: list[str] = []
    kept = pd.Series(True, fields.index)

    def keep(passed: pd.Series | np.ndarray, setting: str) -> None:
        before = kept.sum()
        kept[~passed] = False
        if not kept.any():
            raise InputError(f"`{setting}` leaves none of the {before} samples. Loosen or remove it.")
        notes.append(f"`{setting}` keeps {kept.sum()} of {before} samples.")

    for field, rule in spec.get("filter", {}).items():
        keep(_passes(_field(fields, field, "filter"), rule, f"filter.{field}"), f"filter.{field}")
    for setting in ("include", "exclude"):
        if setting in spec:
            listed = fields.index.isin(
                _listed(files.get(setting) or spec[setting], fields.index, setting, notes)
            )
            keep(listed if setting == "include" else ~listed, setting)

    labels, measures = pd.Series(np.nan, fields.index, dtype="str"), None
    if not absent:
        labels, measures = read_outcome(fields, kept, spec, notes)
        labels = labels.reindex(fields.index)
    if "drop_classes" in spec:
        keep(~_is_among(labels, spec["drop_classes"], "drop_classes"), "drop_classes")
    patients = None
    if "patient" in spec:
        patients = unify(_values(fields, spec["patient"], "patient"))
        if unknown := patients[kept].isna().sum():
            notes.append(f"{unknown} samples name no patient; each counts as a patient of its own.")
        patients = patients.fillna("sample " + fields.index.to_series())
    if "split" in spec:
        owners = fields.index.to_series() if patients is None else patients
        held = fields.index.isin(held_out(labels[kept], owners[kept], share=spec["split"], seed=seed))
        keep(~held if training else held, "split")
    if not absent and (unlabelled := labels[kept].isna().sum()):
        fate = "left out of training" if training else "predicted but not scored"
        notes.append(f"Samples without a {' or '.join(needed)}, which are {fate}: {unlabelled}.")
    measures, patients = (
        None if part is None else part.loc[kept.index[kept]] for part in (measures, patients)
    )
    return Choice(labels[kept], measures, patients, tuple(notes))


def require_outcome(fields: pd.DataFrame, spec: Settings, outcome: str, *, training: bool) -> None:
    """A training cohort needs each of the outcome's settings, and a test cohort all or none."""
    needed = OUTCOME_READERS[outcome][0]
    absent = [f"`{key}` to the field that holds {what}" for key, what in needed.items() if key not in spec]
    if absent and (training or len(absent) < len(needed)):
        raise InputError(f"Set {' and '.join(absent)}: {listing(fields, limit=60)}.")


def _classes(fields: pd.DataFrame, kept: pd.Series, spec: Settings, notes: list[str]) -> Outcomes:
    labels = unify(_values(fields, spec["label"], "label"))
    return _renamed(labels, spec.get("classes", {}), notes), None


def _survival(fields: pd.DataFrame, kept: pd.Series, spec: Settings, notes: list[str]) -> Outcomes:
    time, event = (_values(fields, spec[setting], setting) for setting in ("time", "event"))
    named = None
    if "event_values" in spec:
        text = recorded(event)
        named = text[_is_among(text, spec["event_values"], "event_values")].unique()
    groups, measures = read_follow_up(time[kept], event[kept], named)
    spellings = event.groupby(groups).unique()
    coding = "; ".join(f"{group}: {listing(sorted(values))}" for group, values in spellings.items())
    notes.append(f"'{event.name}' is read as {coding}.")
    return groups, measures


def _continuous(fields: pd.DataFrame, kept: pd.Series, spec: Settings, notes: list[str]) -> Outcomes:
    return read_value(_values(fields, spec["label"], "label")[kept])


def _no_outcome(fields: pd.DataFrame, kept: pd.Series, spec: Settings, notes: list[str]) -> Outcomes:
    return pd.Series(ONE_GROUP[0], fields.index, dtype="str"), None


# By outcome: the settings that it reads, each with what its field holds, and its reader.
OUTCOME_READERS = {
    "classes": ({"label": "the classes"}, _classes),
    "survival": ({"time": "the length of follow-up", "event": "whether it ended in the event"}, _survival),
    "continuous": ({"label": "the number to predict"}, _continuous),
    "none": ({}, _no_outcome),
}


def field_names(spec: Settings) -> list[Word]:
    """The fields that the settings read."""
    sources = [spec[setting] for setting in FIELD_SETTINGS if setting in spec]
    return [*(one["field"] if isinstance(one, dict) else one for one in sources), *spec.get("filter", {})]


def held_out(labels: pd.Series, patients: pd.Series, *, share: float, seed: int) -> pd.Index:
    """The samples of about `share` of the patients of each class, or of each mixture of classes."""
    strata = labels.fillna("").groupby(patients).agg(lambda classes: "\t".join(sorted(set(classes))))
    shuffled = strata.iloc[np.random.default_rng(seed).permutation(len(strata))].sort_values(kind="stable")
    # Taking patients at even steps down the sorted list carries each stratum's remainder to the next.
    taken = np.diff(np.floor(np.arange(len(shuffled) + 1) * share + 0.5)) > 0
    return patients.index[patients.isin(shuffled.index[taken])]


def _check_names(fields: pd.DataFrame, spec: Settings) -> None:
    """Report every unknown field, and every pattern for a label or patient that finds nothing, at once."""
    named = [(setting, spec[setting]) for setting in FIELD_SETTINGS if setting in spec]
    problems = []
    for setting, name in [*named, *(("filter", field) for field in spec.get("filter", {}))]:
        try:
            _values(fields, name, setting)
        except InputError as error:
            problems.append(str(error))
    if problems and fields.shape[1] == 1:
        problems.append("The source describes no samples: give a sample sheet as `samples`.")
    if problems:
        raise InputError("\n".join([*problems, _overview(fields)]))


def _overview(fields: pd.DataFrame) -> str:
    """Each field's first values, which show where a diagnosis is kept."""
    lines = (
        f"  {name}: {listing((shorten(text, 60) for text in values.dropna().unique()), limit=4)}"
        for name, values in fields.items()
        if not name.startswith("contact_")
    )
    return "\n".join(["The source's fields hold:", *lines])


def _field(fields: pd.DataFrame, name: Word, setting: str) -> pd.Series:
    if name not in fields and len(found := find_fields(name, fields.columns)) == 1:
        name = found[0]
    return fields[find_word(name, list(fields.columns), setting=setting, among="the source's fields")]


def _values(fields: pd.DataFrame, source: Word | Settings, setting: str) -> pd.Series:
    if not isinstance(source, dict):
        return _field(fields, source, setting)
    return _extracted(_field(fields, source["field"], setting), source["pattern"], setting).replace(
        "", np.nan
    )


def _extracted(values: pd.Series, pattern: str, setting: str) -> pd.Series:
    try:
        expression = re.compile(pattern)
    except re.error as error:
        raise InputError(f"`{setting}`: '{pattern}' is not a regular expression: {error}.") from None
    matches = ((text, expression.search(text)) for text in values.dropna().unique())
    found = {text: (match[min(1, expression.groups)] or "").strip() for text, match in matches if match}
    if not found:
        examples = listing(f"'{text}'" for text in values.dropna().unique())
        raise InputError(
            f"`{setting}`: '{pattern}' matches no value of '{values.name}', which has: {examples}."
        )
    return values.map(found).astype("str")


def _passes(values: pd.Series, rule: Any, setting: str) -> pd.Series:
    if not isinstance(rule, dict):
        return _is_among(values, rule, setting)
    passed = pd.Series(True, values.index)
    if "pattern" in rule:
        passed &= _extracted(values, rule["pattern"], setting).notna()
    if "not" in rule:
        passed &= ~_is_among(values, rule["not"], setting)
    return passed


def _as_list(words: Any) -> list[Word]:
    return list(words) if isinstance(words, list | tuple) else [words]


def _is_among(values: pd.Series, words: Any, setting: str) -> pd.Series:
    """One of the words must occur. The others need not, so that a list can cover several releases."""
    choices = sorted(values.dropna().unique())
    found = [choice for word in _as_list(words) for choice in find_words(word, choices)]
    if not found:
        raise unknown_word(
            _as_list(words)[0], choices, setting=setting, among=f"the values of '{values.name}'"
        )
    return values.isin(found)


def _renamed(labels: pd.Series, classes: Settings, notes: list[str]) -> pd.Series:
    renamed = labels.copy()
    taken = pd.Series(False, labels.index)
    for name, words in classes.items():
        members = _is_among(labels, words, f"classes.{name}")
        if (members & taken).any():
            raise InputError(f"`classes` gives two names to {labels[members & taken].iloc[0]}. Keep one.")
        taken |= members
        renamed[members] = str(name)
        notes.append(f"Class {name} stands for {listing(sorted(labels[members].unique()))}.")
    return unify(renamed)


def _listed(source: str | list[Word], samples: pd.Index, setting: str, notes: list[str]) -> pd.Series:
    if isinstance(source, str):
        ids = read_ids(Path(source), samples)
    else:
        ids = pd.Series([_typed_id(word, samples, setting) for word in source], dtype="str")
    found = match_ids(ids, samples)
    absent = ids[found.isna()]
    # A file may serve several sources, but an id typed in the study is meant for this one.
    if len(absent) == len(ids) > 0 or (len(absent) and not isinstance(source, str)):
        raise unknown_word(absent.iloc[0], list(samples), setting=setting, among="the samples")
    if len(absent):
        notes.append(f"`{setting}` lists {len(absent)} ids that the source lacks: {listing(absent)}.")
    return found.dropna()


def _typed_id(word: Word, samples: pd.Index, setting: str) -> str:
    if isinstance(word, str) or not find_words(word, samples):
        return str(word)
    return find_word(word, list(samples), setting=setting, among="the samples")
