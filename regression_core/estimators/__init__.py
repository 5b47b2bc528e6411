"""scikit-learn's linear estimators, with its meaning of `alpha`, on Lambdascope's engine."""

from regression_core.estimators.lasso import ElasticNet, Lasso
from regression_core.estimators.lasso_cv import ElasticNetCV, LassoCV
from regression_core.estimators.ridge import LinearRegression, Ridge
from regression_core.estimators.ridge_cv import RidgeCV

__all__ = ["ElasticNet", "ElasticNetCV", "Lasso", "LassoCV", "LinearRegression", "Ridge", "RidgeCV"]
