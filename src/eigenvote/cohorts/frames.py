"""A cohort from a table in memory."""

from typing import Any

import numpy as np
import pandas as pd

from eigenvote.cohorts.cohort import Cohort, digest_features
from eigenvote.cohorts.levels import detect_absolute
from eigenvote.cohorts.scale import to_log_scale
from eigenvote.errors import InputError
from eigenvote.io.tables import numbered


def as_frame(x: Any) -> Any:
    """An AnnData's main matrix as a frame; anything else as it is."""
    return x.to_df() if hasattr(x, "to_df") else x


def frame_cohort(
    frame: pd.DataFrame, *, name: str, scale: str, absolute: bool | None = None, training: bool = False
) -> Cohort:
    """Unlabelled samples x genes, transformed as a file's values are. A repeated gene is a further probe."""
    try:
        matrix = frame.to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold numbers only, with samples in rows: {error}") from None
    genes = frame.columns.astype("str").rename(None)
    samples = numbered(frame.index.astype("str")).rename(None)
    stored = pd.DataFrame(np.where(np.isinf(matrix), np.nan, matrix), samples, numbered(genes), copy=False)
    values, scale, _ = to_log_scale(stored, scale, training=training)
    return Cohort(
        name,
        values,
        genes.to_series(stored.columns)[values.columns],
        samples=pd.DataFrame(index=samples),
        labels=pd.Series(index=samples, dtype="str"),
        scale=scale,
        absolute=detect_absolute(values, training=True) if absolute is None else absolute,
        feature_digest=digest_features(genes),
    )
