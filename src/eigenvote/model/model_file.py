"""The saved model. docs/model.md gives the format and the promise that goes with its version."""

import warnings
import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from eigenvote import __version__
from eigenvote.classifiers.interface import Prediction
from eigenvote.classifiers.registry import LEARNERS
from eigenvote.cohorts.cohort import Cohort
from eigenvote.errors import InputError
from eigenvote.io import archive
from eigenvote.io.writing import check_targets
from eigenvote.model.calls import prediction_rows
from eigenvote.model.model import Model
from eigenvote.model.outcomes import registry  # noqa: F401  (makes each outcome's and protocol's records known)
from eigenvote.model.projection import Adaptation, Basis
from eigenvote.model.scoring import score
from eigenvote.records import RECORD_TYPES
lazy from eigenvote.model.format1.migration import format1_records

FORMAT = "eigenvote-model"
FORMAT_VERSION = 2
MOST_UNPACKED = 50  # times the file's size; eigenvote does not compress, and a user's zip gains under tenfold


def save_model(model: Model, path: str | Path) -> None:
    check_targets([Path(path)], inputs=[])
    archive.save(model, path, header={"format": FORMAT, "version": FORMAT_VERSION, "written_by": __version__})


def open_model(path: str | Path, wanted: Callable[[Model], Model] = lambda whole: whole) -> Model:
    """The model of this or any earlier format, or the `wanted` part of it. No code in the file is run."""
    if not Path(path).is_file():
        raise InputError(f"There is no model file at {path}. A run writes results/NAME/model.eigenvote.")
    for learner in LEARNERS.values():
        if learner.fit:
            learner.load()
    try:
        model = wanted(_read(Path(path)))
        _try_out(model)
    except InputError:
        raise
    # Foreign content can fail in any way, and every way means the same to the user.
    except Exception:
        raise InputError(
            f"{path} is damaged or is not an eigenvote model. Copy it again, or rerun its study."
        ) from None
    return model


def _read(path: Path) -> Model:
    with zipfile.ZipFile(path) as opened:
        if sum(member.file_size for member in opened.infolist()) > MOST_UNPACKED * path.stat().st_size:
            raise InputError(f"{path} unpacks to over {MOST_UNPACKED} times its size, which no model does.")
        manifest = archive.read_manifest(opened)
        if manifest["format"] == FORMAT and manifest["version"] > FORMAT_VERSION:
            raise InputError(
                f"{path} has model format {manifest['version']}, newer than this eigenvote reads "
                f"(format {FORMAT_VERSION}). Upgrade eigenvote."
            )
        records = format1_records() if manifest["version"] == 1 else RECORD_TYPES
        return archive.decode(manifest["content"], opened, records)


def _try_out(model: Model) -> None:
    """Score made-up samples: checksums show damage, but not arrays that do not fit one another."""
    platforms, class_names = model.features.platforms, model.features.class_names
    number, platform = max(enumerate(platforms), key=lambda pair: len(pair[1].probes))
    genes = platform.probes.index
    values = pd.DataFrame(np.random.default_rng(0).normal(8, 1, (2, len(genes))), columns=genes)
    nuisance = (
        [] if platform.nuisance is None else [*platform.nuisance.batches, *platform.nuisance.covariates]
    )
    fields = pd.DataFrame(index=values.index, columns=nuisance, dtype="str")
    cohort = Cohort("trial", values, genes.to_series(), fields, pd.Series(index=values.index, dtype="str"))
    with warnings.catch_warnings(action="ignore"):
        scores = score(model, cohort, Adaptation(Basis.TRAINING, number))
    for name, prediction in scores.predictions.items():
        if isinstance(prediction, Prediction) and prediction.probabilities.shape != (
            len(values),
            len(class_names),
        ):
            raise ValueError(f"{name} does not give a probability for each class.")
    prediction_rows(scores, model.main, class_names)
