"""scikit-learn's four linear estimators, with its meaning of `alpha`, on Lambdascope's engine."""

from regression_core.estimators.lasso import ElasticNet, Lasso
from regression_core.estimators.ridge import LinearRegression, Ridge

__all__ = ["ElasticNet", "Lasso", "LinearRegression", "Ridge"]
