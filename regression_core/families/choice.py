"""The families by name."""

from regression_core.families.binomial import Binomial, BinomialTraining
from regression_core.families.gaussian import Gaussian, GaussianTraining

AnyFamily = Gaussian | Binomial
AnyTraining = GaussianTraining | BinomialTraining

FAMILIES: dict[str, type[Gaussian] | type[Binomial]] = {"gaussian": Gaussian, "binomial": Binomial}
