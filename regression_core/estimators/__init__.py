"""scikit-learn's four linear estimators, with its meaning of `alpha`, on Lambdascope's engine.

`normalize` centres each column and divides it by its L2 norm, and is ignored without an intercept.
X is never overwritten, so `copy_X=False`, which only permits that, changes nothing.
"""

from regression_core.estimators.lasso import ElasticNet, Lasso
from regression_core.estimators.ridge import LinearRegression, Ridge

__all__ = ["ElasticNet", "Lasso", "LinearRegression", "Ridge"]
