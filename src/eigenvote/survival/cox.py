"""Cox regression, by statsmodels."""

import numpy as np
from statsmodels.duration.hazard_regression import PHReg

from eigenvote.survival.follow_up import FollowUp


class _RidgeCox(PHReg):
    """statsmodels' own penalised fit gives no standard errors, and takes one coefficient at a time."""

    ridge = 0.0

    def loglike(self, params: np.ndarray) -> float:
        return super().loglike(params) - self.ridge * params @ params / 2

    def score(self, params: np.ndarray) -> np.ndarray:
        return super().score(params) - self.ridge * params

    def hessian(self, params: np.ndarray) -> np.ndarray:
        return super().hessian(params) - self.ridge * np.eye(len(params))


def fit_cox(columns: np.ndarray, follow_up: FollowUp, *, ridge: float = 0) -> tuple[np.ndarray, np.ndarray]:
    """Fit the log hazard ratios of several columns together, with Efron's method for ties.

    Parameters
    ----------
    columns : ndarray of shape (samples, columns)
    follow_up : FollowUp
    ridge : float
        The precision of a normal prior on each coefficient. It keeps the fit finite where columns repeat
        each other or order the events perfectly.

    Returns
    -------
    coefficients, standard_errors : ndarray of shape (columns,)

    Examples
    --------
    >>> follow_up = FollowUp(np.arange(1.0, 5), np.array([True, True, True, False]), np.zeros(4, int))
    >>> fit_cox(np.array([[1.0], [0], [1], [0]]), follow_up)[0].round(2).tolist()
    [0.94]
    """
    model = _RidgeCox(follow_up.time, columns, status=follow_up.event, strata=follow_up.strata, ties="efron")
    model.ridge = ridge
    fitted = model.fit(tol=1e-6)
    return fitted.params, fitted.bse
