"""WGCNA's eigengenes as a scikit-learn transformer."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from eigenvote.model.estimator_base import StudyEstimator
from eigenvote.settings.study import DEFAULTS


class EigengeneTransformer(TransformerMixin, StudyEstimator):
    """Reduce genes to the eigengenes of their co-expression modules, as a study with ``outcome: none`` does.

    Parameters
    ----------
    keep : float
        The share of the genes to keep, the most variable first.
    max_genes : int
        The most genes to keep. Memory grows with its square.
    power : float or "auto"
        WGCNA's soft power.
    min_size : int
        The fewest genes in a module.
    network : {"unsigned", "signed"}
        Whether genes that correlate negatively are neighbours too.
    correlation : {"pearson", "bicor"}
        ``bicor`` resists outlying samples.
    merge_height : float
        Modules whose eigengenes correlate above 1 minus this are merged.
    deep_split : int
        From 0 to 4; higher cuts the gene tree more finely.
    scale : str
        What the values are: ``log``, ``scores``, ``linear``, ``counts``, ``tpm``, or ``auto`` to detect it.
    threads : int, optional
        By default every core. Results do not depend on it.

    Attributes
    ----------
    modules_ : Modules or None
        As from `find_modules`. Where no module is found, all kept genes stand as one.
    model_ : SavedModel
        The whole model, whose ``predict`` gives the eigengenes too.

    Examples
    --------
    On simulated samples:

    >>> import eigenvote
    >>> x, _ = eigenvote.simulated_cohort()
    >>> transformer = eigenvote.EigengeneTransformer(max_genes=500).set_output(transform="pandas")
    >>> transformer.fit_transform(x).columns[:2].tolist()
    ['ME1', 'ME2']
    """

    def __init__(
        self,
        *,
        keep: float = 1.0,
        max_genes: int = DEFAULTS.genes.max,
        power: float | str | None = DEFAULTS.modules.power,
        min_size: int = DEFAULTS.modules.min_size,
        network: str = DEFAULTS.modules.network,
        correlation: str = DEFAULTS.modules.correlation,
        merge_height: float = DEFAULTS.modules.merge_height,
        deep_split: int = DEFAULTS.modules.deep_split,
        scale: str = "auto",
        threads: int | None = None,
    ) -> None:
        self.keep = keep
        self.max_genes = max_genes
        self.power = power
        self.min_size = min_size
        self.network = network
        self.correlation = correlation
        self.merge_height = merge_height
        self.deep_split = deep_split
        self.scale = scale
        self.threads = threads

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Find the modules, and each gene's weight in its eigengene.

        Parameters
        ----------
        X : array-like or AnnData of shape (samples, genes)
            Values as stored, with NaN where missing.
        y : ignored

        Returns
        -------
        self
        """
        settings = {"outcome": "none"} | self._module_settings()
        self.modules_ = self._fit_unlabelled(X, settings).modules
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Project samples onto the modules, each on its own.

        Parameters
        ----------
        X : array-like or AnnData of shape (samples, genes)
            From the training platform, unless the transformer came from `adapt`.

        Returns
        -------
        ndarray of shape (samples, modules)
            With mean 0 and deviation 1 in training. NaN where a sample has none of a module's genes.
        """
        return self._eigengenes(X).to_numpy()

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> np.ndarray:
        """Name the eigengenes.

        Parameters
        ----------
        input_features : ignored

        Returns
        -------
        ndarray of shape (modules,)
            ``ME1``, ``ME2`` and so on, from the largest module down.
        """
        check_is_fitted(self)
        return np.asarray(self.model_.features.eigengenes.names, dtype=object)
