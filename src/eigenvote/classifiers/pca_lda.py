"""Linear discriminant analysis on the first principal components of the kept genes."""

from dataclasses import dataclass

import numpy as np

from eigenvote.classifiers.discriminant import discriminant_scores, measured_patterns
from eigenvote.classifiers.interface import Examples, Prediction, Profiles
from eigenvote.classifiers.tuning_folds import LEAST_VARIANCE, ClassMoments, count_errors, held_out_masks
from eigenvote.records import saved_as

COMPONENT_COUNTS = (1, 2, 3, 5, 8, 13, 21, 34, 50)


@saved_as("component-discriminant")
@dataclass(frozen=True)
class ComponentDiscriminant:
    signature: tuple[str, ...]
    """Every kept gene, since each enters the components."""
    axes: np.ndarray
    """Genes x components, orthonormal."""
    noise_ratios: np.ndarray
    """By component: the variance left outside the components, over what the component has beyond that."""
    means: np.ndarray
    """Classes x components."""
    covariance: np.ndarray
    log_priors: np.ndarray

    def predict(self, profiles: Profiles) -> Prediction:
        components = self.project(profiles.genes[list(self.signature)].to_numpy())
        scores = discriminant_scores(components, self.means, self.covariance)
        return Prediction.from_log_scores(scores + self.log_priors)

    def project(self, genes: np.ndarray) -> np.ndarray:
        """Samples x components. A missing gene takes its expectation under probabilistic PCA."""
        components = np.nan_to_num(genes) @ self.axes
        for measured, rows in measured_patterns(genes):
            lost = self.axes[~measured].T @ self.axes[~measured]
            latent = np.linalg.solve(np.diag(1 + self.noise_ratios) - lost, components[rows].T)
            components[rows] += (lost @ latent).T
        return components


def fit_pca_lda(examples: Examples, *, seed: int) -> ComponentDiscriminant:
    """Use as few components as make fewest errors in inner cross-validation.

    The components see no labels, so the inner folds share them.
    """
    genes = examples.profiles.genes.to_numpy()
    genes = np.where(np.isnan(genes), 0, genes)
    axes, variances = _principal_axes(genes)
    components = genes @ axes
    counts = sorted({min(count, axes.shape[1]) for count in COMPONENT_COUNTS})
    errors = np.zeros(len(counts), dtype=int)
    for held_out in held_out_masks(examples, seed):
        means, covariance, log_priors = _discriminant(components, examples, ~held_out)
        for position, count in enumerate(counts):
            scores = discriminant_scores(
                components[held_out, :count], means[:, :count], covariance[:count, :count]
            )
            errors[position] += count_errors(scores + log_priors, examples.classes[held_out])

    count = counts[errors.argmin()]
    noise = max(variances[count:].sum() / max(genes.shape[1] - count, 1), LEAST_VARIANCE)
    return ComponentDiscriminant(
        tuple(examples.profiles.genes.columns),
        axes[:, :count].copy(),
        noise / np.maximum(variances[:count] - noise, LEAST_VARIANCE),
        *_discriminant(components[:, :count], examples, slice(None)),
    )


def _principal_axes(genes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The axes that may be used (genes x components), and the variance along every axis."""
    wide = genes.shape[1] > len(genes)
    scatters, vectors = np.linalg.eigh(genes @ genes.T if wide else genes.T @ genes)
    scatters, vectors = scatters[::-1], vectors[:, ::-1]
    # With more than half as many components as samples, their covariance within classes is mostly noise.
    count = max(min(COMPONENT_COUNTS[-1], len(genes) // 2, (scatters > LEAST_VARIANCE).sum()), 1)
    axes = vectors[:, :count]
    if wide:
        axes = genes.T @ (axes / np.sqrt(np.maximum(scatters[:count], LEAST_VARIANCE)))
    return axes, scatters / (len(genes) - 1)


def _discriminant(
    components: np.ndarray, examples: Examples, rows: np.ndarray | slice
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Class means, pooled covariance and log priors of these samples."""
    components, classes = components[rows], examples.classes[rows]
    moments = ClassMoments.of(components, classes, examples.class_count)
    residuals = components - moments.means[classes]
    covariance = residuals.T @ residuals / max(len(classes) - examples.class_count, 1)
    return moments.means, covariance + LEAST_VARIANCE * np.eye(len(covariance)), moments.log_priors
