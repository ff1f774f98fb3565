"""The settings of a selection, checked before any work."""

from dataclasses import dataclass
from numbers import Real

from eigenvote.errors import InputError, check_number, suggestion

METHODS = ("em", "dpm", "full", "em_independent", "dpm_independent")
MAX_RHO = 100


@dataclass(frozen=True)
class Settings:
    method: str
    fdr: float
    seed: int
    sweeps: int
    chains: int
    pi: float | None
    rho: float | None

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise InputError(f"There is no method '{self.method}'. {suggestion(str(self.method), METHODS)}")
        for name, share in {"fdr": self.fdr, "pi": 0.5 if self.pi is None else self.pi}.items():
            if not (isinstance(share, Real) and 0 < share < 1):
                raise InputError(
                    f"{name} is {share!r}. Give a fraction between 0 and 1, such as 0.05 for 5%."
                )
        if self.rho is not None and not (isinstance(self.rho, Real) and 0 <= self.rho <= MAX_RHO):
            raise InputError(f"rho is {self.rho!r}. Give a number from 0 to {MAX_RHO}, or leave it out.")
        for name, least in {"seed": 0, "sweeps": 100, "chains": 1}.items():
            check_number(name, getattr(self, name), least, whole=True)

    @property
    def uses_network(self) -> bool:
        return not self.method.endswith("_independent")
