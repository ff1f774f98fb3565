"""A model as Python's users hold it."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from eigenvote.cohorts.cohort import Cohort
from eigenvote.cohorts.frames import as_frame, frame_cohort
from eigenvote.errors import InputError, listing
from eigenvote.model.adaptation import Adapt, adapt, advising
from eigenvote.model.calls import new_sample_rows
from eigenvote.model.model import Model
from eigenvote.model.model_file import open_model, save_model
from eigenvote.model.scoring import score
from eigenvote.settings.study import DEFAULTS


class SavedModel(Model):
    """A fitted model, from `load_model` or an estimator's ``model_``.

    Attributes
    ----------
    classifiers : dict
        Each classifier by its name.
    main : str
        The one that `predict` uses by default.
    features
        The classes (``class_names``), genes (``probes``) and modules (``eigengenes``).
    provenance : dict
        The study's name, protocol and seed.
    """

    def predict(
        self,
        x: Any,
        reference: Any = None,
        *,
        samples: pd.DataFrame | None = None,
        same_platform: bool = False,
        classifier: str | None = None,
        scale: str = "auto",
    ) -> pd.DataFrame:
        """Score new samples, as ``eigenvote predict`` does.

        Parameters
        ----------
        x : DataFrame or AnnData of shape (samples, genes)
            Values as stored, under gene ids or the training array's probe ids. Any genes may be missing.
        reference : DataFrame or AnnData of shape (samples, genes), optional
            An unlabelled batch from the same platform, which may be `x` itself. Without one, each sample is
            scored alone.
        samples : DataFrame of shape (samples, fields), optional
            By sample id: the fields that the model reads, those that its study removed or lists as
            ``clinical``.
        same_platform : bool
            Whether the samples were measured and processed as in training.
        classifier : str, optional
            Another of the model's classifiers.
        scale : str
            What the values are, as a study's ``scale`` says it.

        Returns
        -------
        DataFrame of shape (samples, columns)
            The command's table, indexed by sample: ``predicted``, ``probability`` and what bears on them.
        """
        if reference is not None and same_platform:
            raise InputError("Give `reference` or `same_platform`, not both.")
        model, cohort = self.using(classifier), _cohort(x, "x", scale)
        if samples is not None:
            fields = samples.set_axis(samples.index.astype("str")).astype("str")
            if len(absent := cohort.values.index.difference(fields.index)) or not fields.index.is_unique:
                raise InputError(
                    f"`samples` must have one row for each sample of x. It lacks: {listing(absent)}."
                )
            cohort = replace(cohort, samples=fields.loc[cohort.values.index])
        batch = (
            cohort
            if reference is x
            else None
            if reference is None
            else _cohort(reference, "reference", scale)
        )
        with advising(
            reference="Give one from their platform as `reference`, which may be x itself. If they were "
            "measured and processed as in training, give `same_platform=True`.",
            fields="Give their fields as `samples` or, if they are from another laboratory, a `reference`.",
        ):
            adaptation = adapt(
                model, cohort, Adapt.of(batch, same_platform), limits=DEFAULTS.limits, reference=batch
            )
        table, concerns = new_sample_rows(model, cohort, score(model, cohort, adaptation))
        for concern in concerns:
            warnings.warn(concern, stacklevel=2)
        return table.drop(columns="sample").set_axis(as_frame(x).index.rename("sample"))

    def save(self, path: str | Path) -> None:
        """Write a model file, for `load_model` and ``eigenvote predict``."""
        save_model(Model(**vars(self)), path)

    def __repr__(self) -> str:
        features, made = self.features, self.provenance
        lines = {
            "classes" if features.outcome.has_classes else "predicts": features.outcome.describe(),
            "genes": f"{len(features.projection.genes):,}, such as {listing(features.projection.genes[:3])}",
            "eigengenes": listing(features.eigengenes.names),
            "trained on": listing(
                f"{each.name} ({'absolute levels' if each.absolute else 'relative values'})"
                for each in features.platforms
            ),
            "classifiers": listing(sorted(self.classifiers, key=lambda name: name != self.main), limit=20),
        }
        title = (
            f"eigenvote model {made.get('name', '')}".strip()
            + f" ({made.get('protocol', 'unknown')} protocol)"
        )
        return "\n".join([title, *(f"  {key}: {text}" for key, text in lines.items())])


def _cohort(x: Any, name: str, scale: str) -> Cohort:
    if not isinstance(frame := as_frame(x), pd.DataFrame) or frame.empty:
        raise InputError(
            f"{name} must be a DataFrame or an AnnData, with samples in rows and genes in columns."
        )
    return frame_cohort(frame, name=name, scale=scale)


def load_model(path: str | Path) -> SavedModel:
    """Open a saved model of this or any earlier release. No code in the file is run.

    Parameters
    ----------
    path : str or Path
        A ``model.eigenvote`` or ``panel.eigenvote`` file.

    Returns
    -------
    SavedModel

    Raises
    ------
    InputError
        If the file is absent, damaged, or of a newer format.

    Examples
    --------
    On simulated samples:

    >>> import tempfile, eigenvote
    >>> x, y = eigenvote.simulated_cohort()
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     eigenvote.EigengeneClassifier().fit(x, y).save(f"{folder}/model.eigenvote")
    ...     model = eigenvote.load_model(f"{folder}/model.eigenvote")
    >>> new, truth = eigenvote.simulated_cohort(seed=2)
    >>> bool((model.predict(new)["predicted"] == truth).mean() > 0.75)
    True
    """
    return SavedModel(**vars(open_model(path)))
