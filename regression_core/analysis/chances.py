"""How well chances match outcomes. Each function takes log-odds (L, n), a 0/1 target and weights."""

from typing import NamedTuple

import numpy as np

from regression_core.families.binomial import Binomial

TIE = 1e-11  # Log-odds this close differ by rounding alone.
CELLS_AT_ONCE = 2**18
FINE_BINS = 240


class Judged(NamedTuple):
    """Each figure is (L,)."""

    auc: np.ndarray  # NaN without both outcomes
    brier: np.ndarray
    error_rate: np.ndarray  # in calling a chance over one half yes
    pairs: float  # the weight of the pairs of a yes and a no, which the AUC rests on


class Binned(NamedTuple):
    """Sums (L, bins) over the rows in narrow bins of log-odds, ascending."""

    weight: np.ndarray
    events: np.ndarray
    chance: np.ndarray
    variance: np.ndarray

    def in_groups(self, count: int) -> Binned:
        """Merged into groups of about equal weight. Ties can leave a group empty."""
        share = (self.weight.cumsum(axis=1) - self.weight / 2) / self.weight.sum(axis=1, keepdims=True)
        groups = np.minimum(share * count, count - 1).astype(int)
        return Binned(*(sums_by_bin(groups, count, part) for part in self))

    @property
    def roc(self) -> tuple[np.ndarray, np.ndarray]:
        """The shares of the noes and of the yeses that lie above each bin's edge."""
        noes, yeses = (
            np.pad(part[:, ::-1].cumsum(axis=1), ((0, 0), (1, 0)))
            for part in (self.weight - self.events, self.events)
        )
        with np.errstate(invalid="ignore"):
            return noes / noes[:, -1:], yeses / yeses[:, -1:]


def chances_of(links: np.ndarray) -> np.ndarray:
    return Binomial.mean(links)


def judge(links: np.ndarray, target: np.ndarray, weights: np.ndarray) -> Judged:
    shares, yes = weights / weights.sum(), weights * target
    no = weights - yes
    pairs, found = float(yes.sum() * no.sum()), []
    for some in np.array_split(links, min(links.size // CELLS_AT_ONCE + 1, len(links))):
        auc = _concordant(some, yes, no) / pairs if pairs else np.full(len(some), np.nan)
        found.append([auc, np.square(chances_of(some) - target) @ shares, ((some > TIE) != target) @ shares])
    auc, brier, error_rate = np.concatenate(found, axis=1)
    return Judged(auc, brier, error_rate, pairs)


def _concordant(links: np.ndarray, yes: np.ndarray, no: np.ndarray) -> np.ndarray:
    """The weight of the pairs in which the yes has the higher chance. A tie counts as half."""
    order = links.argsort(axis=1)
    is_last = np.diff(np.take_along_axis(links, order, axis=1), append=np.inf) > TIE
    noes = no[order].cumsum(axis=1)
    if not is_last.all():
        up_to = np.minimum.accumulate(np.where(is_last, noes, np.inf)[:, ::-1], axis=1)[:, ::-1]
        below = np.maximum.accumulate(np.where(is_last, noes, 0), axis=1)
        noes = (up_to + np.pad(below[:, :-1], ((0, 0), (1, 0)))) / 2
    return np.einsum("li,li->l", yes[order], noes)


def binned(links: np.ndarray, members: np.ndarray, target: np.ndarray, weights: np.ndarray) -> Binned:
    """The bins' edges are a few hundred of the rows' own values, so that each bin has a fair share."""
    found, target, weights = [], target[members], weights[members]
    for row in (row[members] for row in links):
        edges = np.sort(row[:: len(row) // FINE_BINS + 1])
        bins, chance = np.searchsorted(edges, row + TIE), chances_of(row)
        parts = weights, weights * target, weights * chance, weights**2 * chance * (1 - chance)
        found.append([np.bincount(bins, part, FINE_BINS + 1) for part in parts])
    return Binned(*np.swapaxes(found, 0, 1))


def sums_by_bin(bins: np.ndarray, count: int, values: np.ndarray) -> np.ndarray:
    """Sums (L, count) of `values`, by `bins` (L, n)."""
    rows = zip(bins, np.broadcast_to(values, bins.shape), strict=True)
    return np.array([np.bincount(places, row, count) for places, row in rows])


def confusion(
    chances: np.ndarray, target: np.ndarray, weights: np.ndarray, thresholds: np.ndarray
) -> np.ndarray:
    """The weight of the rows, as (thresholds, observed, predicted). A chance at the threshold is a yes."""
    found = np.empty((len(thresholds), 2, 2))
    for observed in (0, 1):
        members = np.flatnonzero(target == observed)
        members = members[chances[members].argsort()]
        below = np.append(0, weights[members].cumsum())
        found[:, observed, 0] = below[np.searchsorted(chances[members], thresholds)]
        found[:, observed, 1] = below[-1] - found[:, observed, 0]
    return found
