"""The works that a report can cite, and their entries: GB/T 7714 in Chinese, and APA's form in English."""

from dataclasses import dataclass

from regression_core.export.typesetting import Run


@dataclass(frozen=True)
class Work:
    authors: str  # such as "Hoerl A E, Kennard R W"
    year: int
    title: str
    source: str = ""  # a journal or, if there is a publisher, proceedings. A book has none.
    volume: str = ""  # with the issue in brackets
    pages: str = ""
    publisher: str = ""  # after its place
    edition: str = ""


_SERIES_B = "Journal of the Royal Statistical Society: Series B"
WORKS = {
    "lasso": Work(
        "Tibshirani R", 1996, "Regression shrinkage and selection via the lasso",
        _SERIES_B, "58(1)", "267-288",
    ),
    "ridge": Work(
        "Hoerl A E, Kennard R W", 1970, "Ridge regression: Biased estimation for nonorthogonal problems",
        "Technometrics", "12(1)", "55-67",
    ),
    "elastic-net": Work(
        "Zou H, Hastie T", 2005, "Regularization and variable selection via the elastic net",
        _SERIES_B, "67(2)", "301-320",
    ),
    "relaxed-lasso": Work(
        "Meinshausen N", 2007, "Relaxed lasso",
        "Computational Statistics & Data Analysis", "52(1)", "374-393",
    ),
    "blended": Work(
        "Hastie T, Tibshirani R, Tibshirani R", 2020,
        "Best subset, forward stepwise or lasso? Analysis and recommendations based on extensive comparisons",
        "Statistical Science", "35(4)", "579-592",
    ),
    "adaptive-lasso": Work(
        "Zou H", 2006, "The adaptive lasso and its oracle properties",
        "Journal of the American Statistical Association", "101(476)", "1418-1429",
    ),
    "penalised_logistic": Work(
        "Friedman J, Hastie T, Tibshirani R", 2010,
        "Regularization paths for generalized linear models via coordinate descent",
        "Journal of Statistical Software", "33(1)", "1-22",
    ),
    "cross_validation": Work(
        "Hastie T, Tibshirani R, Friedman J", 2009,
        "The elements of statistical learning: Data mining, inference, and prediction",
        publisher="New York: Springer", edition="2nd ed.",
    ),
    "aic": Work(
        "Akaike H", 1974, "A new look at the statistical model identification",
        "IEEE Transactions on Automatic Control", "19(6)", "716-723",
    ),
    "aic_wide": Work(
        "Hurvich C M, Tsai C L", 1989, "Regression and time series model selection in small samples",
        "Biometrika", "76(2)", "297-307",
    ),
    "bic": Work(
        "Schwarz G", 1978, "Estimating the dimension of a model",
        "The Annals of Statistics", "6(2)", "461-464",
    ),
    "bic_wide": Work(
        "Chen J, Chen Z", 2008,
        "Extended Bayesian information criteria for model selection with large model spaces",
        "Biometrika", "95(3)", "759-771",
    ),
    "resampled_lasso": Work(
        "Bach F R", 2008, "Bolasso: Model consistent lasso estimation through the bootstrap",
        "Proceedings of the 25th International Conference on Machine Learning",
        pages="33-40", publisher="New York: ACM",
    ),
    "collinearity": Work(
        "Belsley D A, Kuh E, Welsch R E", 1980,
        "Regression diagnostics: Identifying influential data and sources of collinearity",
        publisher="New York: Wiley",
    ),
    "hc3": Work(
        "MacKinnon J G, White H", 1985,
        "Some heteroskedasticity-consistent covariance matrix estimators "
        "with improved finite sample properties",
        "Journal of Econometrics", "29(3)", "305-325",
    ),
    "gcv": Work(
        "Golub G H, Heath M, Wahba G", 1979,
        "Generalized cross-validation as a method for choosing a good ridge parameter",
        "Technometrics", "21(2)", "215-223",
    ),
    "hkb": Work(
        "Hoerl A E, Kennard R W, Baldwin K F", 1975, "Ridge regression: Some simulations",
        "Communications in Statistics", "4(2)", "105-123",
    ),
    "cook": Work(
        "Cook R D", 1977, "Detection of influential observation in linear regression",
        "Technometrics", "19(1)", "15-18",
    ),
    "durbin_watson": Work(
        "Durbin J, Watson G S", 1950, "Testing for serial correlation in least squares regression: I",
        "Biometrika", "37(3/4)", "409-428",
    ),
    "breusch_pagan": Work(
        "Breusch T S, Pagan A R", 1979,
        "A simple test for heteroscedasticity and random coefficient variation",
        "Econometrica", "47(5)", "1287-1294",
    ),
    "studentised": Work(
        "Koenker R", 1981, "A note on studentizing a test for heteroscedasticity",
        "Journal of Econometrics", "17(1)", "107-112",
    ),
    "shapiro_wilk": Work(
        "Shapiro S S, Wilk M B", 1965, "An analysis of variance test for normality (complete samples)",
        "Biometrika", "52(3/4)", "591-611",
    ),
    "jarque_bera": Work(
        "Jarque C M, Bera A K", 1987, "A test for normality of observations and regression residuals",
        "International Statistical Review", "55(2)", "163-172",
    ),
    "roc": Work(
        "Hanley J A, McNeil B J", 1982,
        "The meaning and use of the area under a receiver operating characteristic (ROC) curve",
        "Radiology", "143(1)", "29-36",
    ),
}  # fmt: skip


def entry(work: Work, language: str) -> list[Run]:
    return [Run(_gb_t_7714(work))] if language == "zh" else _apa(work)


def _gb_t_7714(work: Work) -> str:
    start = f"{work.authors.upper()}. {work.title}"
    if not work.publisher:
        return f"{start}[J]. {work.source}, {work.year}, {work.volume}: {work.pages}."
    if work.source:
        return f"{start}[C]//{work.source}. {work.publisher}, {work.year}: {work.pages}."
    return " ".join(filter(None, [f"{start}[M].", work.edition, f"{work.publisher}, {work.year}."]))


def _apa(work: Work) -> list[Run]:
    people = (author.split() for author in work.authors.split(", "))
    *others, last = (f"{surname}, {'. '.join(initials)}." for surname, *initials in people)
    start = f"{', '.join([*others, f'& {last}']) if others else last} ({work.year}). "
    pages = work.pages.replace("-", "–")
    if not work.source:
        edition = f" ({work.edition})" if work.edition else ""
        return [Run(start), Run(work.title, italic=True), Run(f"{edition}. {work.publisher}.")]
    if work.publisher:
        before, after = f"{start}{work.title}. In ", f" (pp. {pages}). {work.publisher}."
    else:
        before, after = f"{start}{work.title}. ", f", {work.volume}, {pages}."
    return [Run(before), Run(work.source, italic=True), Run(after)]
