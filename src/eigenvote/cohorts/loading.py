"""From a cohort's files and settings to its labelled, transformed matrix."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from eigenvote.cohorts import scale as scaling
from eigenvote.cohorts.choosing import choose_samples, require_outcome
from eigenvote.cohorts.cohort import Cohort, digest_features
from eigenvote.cohorts.features import identify_genes
from eigenvote.cohorts.levels import detect_absolute, refuse_two_levels
from eigenvote.cohorts.numeric_fields import as_fields, label_codes
from eigenvote.cohorts.reading import read_with_fields, with_fields
from eigenvote.errors import InputError, listing
from eigenvote.io.arrays import own_matrix
from eigenvote.io.faults import UnreadableError
from eigenvote.io.identifiers import KIND_NAMES, among, id_kinds
from eigenvote.io.sources import Sources
from eigenvote.io.stored import Stored
from eigenvote.io.text import checksum
from eigenvote.io.words import find_words

Settings = dict[str, Any]

UNASSIGNED = ("ME0", "MEgrey")
# New samples are scored one by one, so they need not resemble each other.
NEW_SAMPLE_LIMITS = {"max_missing": 1, "max_scale_gap": np.inf}


def load_cohort(
    name: str,
    spec: Settings,
    sources: Sources,
    *,
    training: bool,
    seed: int,
    limits: Settings,
    batches: Sequence[str] = (),
    outcome: str = "classes",
) -> Cohort:
    """Read, label and transform one cohort of a study.

    Parameters
    ----------
    name
        The cohort's name in the study.
    spec
        Its settings, with the schema's defaults filled in.
    sources
        Its local files, from `fetch_sources`.
    training
        Whether the model learns from it. It then needs a label, and takes the larger side of a `split`.
    seed
        Draws the `split`.
    limits
        The study's `limits`.
    batches
        The fields under `remove.batches`, whose levels may lie far apart.
    outcome
        The study's `outcome`.

    Returns
    -------
    Cohort
        Unlabelled samples are kept, with NaN as their label.
    """
    try:
        cohort = _load(
            name,
            spec,
            sources.files,
            training=training,
            seed=seed,
            limits=limits,
            batches=batches,
            outcome=outcome,
        )
    except InputError as error:
        if isinstance(error, UnreadableError):
            sources.forget(error.path)
        raise InputError(f"Cohort {name}: {error}") from None
    return _with_origin(cohort, spec, sources.checksums)


def load_unlabelled(
    path: str | Path,
    *,
    annotation: str | Path | None = None,
    samples: str | Path | None = None,
    transcripts: str | Path | None = None,
    scale: str = "auto",
    member: str | None = None,
    known_features: Iterable[str] | None = None,
) -> Cohort:
    """Read samples to score from any local file or folder.

    Parameters
    ----------
    path
        The expression.
    annotation, samples, transcripts
        Files as a study's keys of these names take them: probe to gene, a sample sheet, transcript to gene.
    scale, member
        As a study's keys of these names.
    known_features
        The model's genes and probes, which help to orient a plain table.

    Returns
    -------
    Cohort
        Named as the file, with the sheet's fields and no labels.
    """
    given = {"expression": path, "annotation": annotation, "samples": samples, "transcripts": transcripts}
    files = {key: str(file) for key, file in given.items() if file}
    cohort = _load(
        Path(path).name,
        {"scale": scale, "member": member},
        files,
        training=False,
        seed=0,
        limits=NEW_SAMPLE_LIMITS,
        known_features=() if known_features is None else known_features,
    )
    return _with_origin(cohort, {}, {str(path): checksum(Path(path))})


def _with_origin(cohort: Cohort, spec: Settings, checksums: dict[str, str]) -> Cohort:
    source = f"{next(iter(checksums.values()))} {spec.get('platform', '').upper()} {spec.get('member', '')}"
    return replace(cohort, checksums=checksums, source=source)


def _load(
    name: str,
    spec: Settings,
    files: dict[str, str],
    *,
    training: bool,
    seed: int,
    limits: Settings,
    batches: Sequence[str] = (),
    outcome: str = "classes",
    known_features: Iterable[str] = (),
) -> Cohort:
    stored, joined = read_with_fields(spec, files, known_features)
    fields = joined.fields
    spec = spec if joined.patient_field is None else {"patient": joined.patient_field} | spec
    require_outcome(fields, spec, outcome, training=training)
    choice = choose_samples(fields, spec, files, training=training, seed=seed, outcome=outcome)
    if training:
        stored = as_fields(stored, label_codes(stored, choice.labels), "they give the label away")
        fields = with_fields(fields, stored.samples)
    notes = [*stored.notes, *joined.notes, *choice.notes]
    warnings = list(joined.warnings)
    samples = choice.labels.index
    stored = stored.keeping(samples=among(fields.index, samples))
    matrix = own_matrix(stored.values)
    stored = replace(stored, values=pd.DataFrame(matrix, samples, stored.values.columns, copy=False))
    if infinite := np.isinf(matrix).sum():
        matrix[np.isinf(matrix)] = np.nan
        notes.append(f"{infinite:,} infinite values count as missing.")

    holds_eigengenes = "eigengenes" in files
    if holds_eigengenes:
        values = stored.values.drop(columns=list(UNASSIGNED), errors="ignore")
        if not values.columns.is_unique:
            twice = values.columns[values.columns.duplicated()]
            raise InputError(f"{files['eigengenes']} has two columns named {listing(twice)}. Keep one.")
        genes, scale, absolute = values.columns.to_series(), "log", False
        notes.append(f"{values.shape[1]} ready-made eigengenes are used as they are.")
    else:
        values, genes = identify_genes(stored, spec, files, notes, warnings)
        values, scale, remarks = scaling.to_log_scale(
            values, spec.get("scale", "auto"), training=training, claimed=stored.scale
        )
        notes += remarks
        genes = genes[values.columns]
        declared = [found for field in batches for found in find_words(field, fields.columns)]
        refuse_two_levels(values, limit=limits["max_scale_gap"], batches=fields.loc[samples, declared])
        absolute = spec["absolute"] if "absolute" in spec else detect_absolute(values, training=True)
        notes.append(f"Genes {'can' if absolute else 'cannot'} be compared within a sample (`absolute`).")
    notes += _count_gaps(values, limit=limits["max_missing"])
    return Cohort(
        name,
        values.rename_axis(index=None, columns=None),
        genes.rename(None).rename_axis(None),
        fields.loc[samples],
        choice.labels.rename(None),
        choice.patients,
        scale,
        absolute,
        holds_eigengenes,
        tuple(notes),
        reading=_reading(stored, len(fields), "eigengenes" if holds_eigengenes else scaling.MEANINGS[scale]),
        warnings=tuple(warnings),
        feature_digest=digest_features(stored.values.columns),
        measures=choice.measures,
    )


def _reading(stored: Stored, samples: int, scale: str) -> str:
    features = stored.values.columns
    kinds = ["transcript"] if stored.holds_transcripts else id_kinds(features.to_series())
    left_out = "; ".join(stored.left_out) or "nothing"
    return (
        f"{stored.format}: {samples:,} sample{'s' * (samples != 1)}, {len(features):,} features "
        f"({' with '.join(KIND_NAMES[kind] for kind in kinds)}), {scale}. Left out: {left_out}."
    )


def _count_gaps(values: pd.DataFrame, *, limit: float) -> list[str]:
    """Notes on missing values and constant features. A sample that is mostly missing is refused."""
    matrix = values.to_numpy()
    missing = np.isnan(matrix).mean(axis=1)
    # Where no limit is set, a model withholds the call of an empty sample.
    if (empty := missing == 1).all() or (empty.any() and limit < 1):
        raise InputError(
            f"Every value is missing in {listing(values.index[empty])}. "
            "Take these samples out of the file, or in a study `exclude` them."
        )
    if (refused := missing > limit).any():
        raise InputError(
            f"Up to {missing.max():.0%} of the values are missing in {listing(values.index[refused])}. "
            f"Leave these samples out with `exclude`, or raise `limits.max_missing` ({limit:g})."
        )
    notes = []
    if missing.any():
        notes.append(
            f"{missing.mean():.2%} of the values are missing, at most {missing.max():.0%} in a sample."
        )
    constant = (~(np.fmax.reduce(matrix) > np.fmin.reduce(matrix))).sum()
    if constant and len(values) > 1:
        notes.append(f"{constant:,} features are constant or wholly missing.")
    return notes
