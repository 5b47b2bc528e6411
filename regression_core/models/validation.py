"""Cross-validation, for any family: every fold is prepared, scaled and solved from its own training rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain
from typing import Any

import numpy as np

from regression_core.families.family import Family, Training
from regression_core.locales import Message
from regression_core.models.method import Method
from regression_core.models.path import BY_LAMBDA, Path, some_points
from regression_core.once import once
from regression_core.parallel import in_parallel
from regression_core.progress import Progress, silent

DECADES_PER_EXTENSION = 1
MOST_EXTENSIONS = 10
RIDGE_SPARE_DECADES = 2
RESAMPLES = 200
CLEAR_GAIN = 1.5  # in standard errors. At 1, the best of several models often beats the mean on pure noise.


@dataclass(frozen=True)
class Fold[SomeFamily: Family]:
    family: SomeFamily  # the rows, in the blocks of this fold's repeat
    repeat: int
    times: np.ndarray  # for each block, how many times its rows are trained on
    held_out: int  # the block that is scored


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """A path with its error on held-out rows. It can be pickled.

    Attributes
    ----------
    path : Path
        The fits on all rows.
    mean_error, std_error : ndarray of shape (L,)
        The squared error, or the deviance, pooled over the held-out rows at each λ, and one repeat's
        standard error.
    lambda_min, lambda_1se : float
        The λ with the lowest error, and the largest λ within one standard error of that.
    fold_errors : ndarray of shape (folds, L)
    fold_weights, null_errors : ndarray of shape (folds,)
        The weight of each fold's held-out rows, and their error under a model without terms.
    fold_repeats : ndarray of shape (folds,)
        The repeat that each fold belongs to, from 0.
    converged : ndarray of shape (L,)
        Whether the path and every fold met the optimality conditions.

    Examples
    --------
    >>> cv = rc.cross_validate([[1], [2], [3], [4], [5], [6]], [2, 4, 7, 8, 9, 12], folds=3)
    >>> cv.path.at(cv.lambda_min).coef.round(1)
    array([1.9])
    """

    path: Path = field(repr=False)
    fold_errors: np.ndarray = field(repr=False)
    fold_weights: np.ndarray
    null_errors: np.ndarray
    converged: np.ndarray
    fold_repeats: np.ndarray = field(repr=False)
    rival_errors: np.ndarray = field(repr=False)  # (folds, any): at the γs that were not chosen

    @property
    def mean_error(self) -> np.ndarray:
        """The error pooled over all held-out rows, at each λ."""
        return self.fold_weights @ self.fold_errors / self.fold_weights.sum()

    @cached_property
    def std_error(self) -> np.ndarray:
        """The standard error of `mean_error`, at each λ."""
        return pooled(self, self.fold_errors)[1]

    @property
    def best(self) -> int:
        """The place of `lambda_min` in the path."""
        return int(self.mean_error.argmin())

    @property
    def lambda_min(self) -> float:
        """The λ with the lowest error."""
        return float(self.path.lambdas[self.best])

    @property
    def lambda_1se(self) -> float:
        """The largest λ whose error is within one standard error of the lowest."""
        return float(self.path.lambdas[(self.mean_error <= self._within_one_error).argmax()])

    @property
    def beats_the_mean(self) -> bool:
        """Whether the best λ does better than a model without terms, by more than noise."""
        return beats(self, self.null_errors)

    @property
    def _within_one_error(self) -> float:
        return float((self.mean_error + self.std_error)[self.best])


def pooled(validation: CrossValidation, figures: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean over all held-out rows of a figure for each fold, and its standard error.

    Repeats remove the luck of the folds but add no rows, so the standard error is that of one, averaged.
    """
    found = []
    for shares, members in _by_repeat(validation):
        mean = shares @ figures[members]
        found.append((mean, np.sqrt(shares @ (figures[members] - mean) ** 2 / max(len(shares) - 1, 1))))
    mean, std_error = np.mean(found, axis=0)
    return mean, std_error


def beats(validation: CrossValidation, baseline_errors: np.ndarray) -> bool:
    """Whether the best λ clearly gains on a baseline, fold by fold, beyond its allowance."""
    gain, std_error = pooled(validation, baseline_errors - validation.fold_errors[:, validation.best])
    return bool(gain - allowance(validation, "min") > CLEAR_GAIN * std_error)


@once
def allowance(validation: CrossValidation, rule: str) -> float:
    """By how much the error at the λ that a rule chose flatters it."""
    return allowance_in(validation, rule, None)


def allowance_in(validation: CrossValidation, rule: str, figures: np.ndarray | None) -> float:
    """The same for the loss, or for any other figure (folds, L) of which less is better.

    The rule chooses again on a bootstrap of the folds, and is scored on the folds that it did not draw.
    """
    slack = validation.std_error[validation.best] if rule == "1se" else 0.0
    chosen = (validation.mean_error <= validation.mean_error.min() + slack).argmax()
    generator, losses, choices = np.random.default_rng(0), [], validation.fold_errors
    if figures is None:  # The choice of γ flatters the loss too.
        figures = choices = choices if rule == "1se" else np.hstack([choices, validation.rival_errors])
    for shares, members in _by_repeat(validation):
        errors, count = choices[members], len(shares)
        drawn = generator.multinomial(count, np.full(count, 1 / count), RESAMPLES) * shares
        seen, unseen = drawn @ errors / drawn.sum(axis=1, keepdims=True), (drawn == 0) * shares
        again = (seen <= seen.min(axis=1, keepdims=True) + slack).argmax(axis=1)
        scored = figures[members]
        losses.append((unseen * (scored.T[again] - scored[:, chosen])).sum() / (unseen.sum() or 1))
    return max(float(np.mean(losses)), 0.0)


def _by_repeat(validation: CrossValidation) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each repeat's folds, with their shares of its rows."""
    for repeat in np.unique(validation.fold_repeats):
        members = validation.fold_repeats == repeat
        yield validation.fold_weights[members] / validation.fold_weights[members].sum(), members


def make_folds[SomeFamily: Family](
    family: SomeFamily, times: np.ndarray, repeat: int = 0, forward: bool = False
) -> list[Fold[SomeFamily]]:
    """Holds out each block that `times` counts. Going `forward`, only earlier blocks are trained on."""
    blocks = np.arange(len(times))
    folds = [
        Fold(
            family, repeat, np.where(blocks < held_out if forward else blocks != held_out, times, 0), held_out
        )
        for held_out in np.flatnonzero(times).tolist()
    ]
    return [fold for fold in folds if fold.times.any()]


def narrowed(validation: CrossValidation, points: Any) -> CrossValidation:
    """The validation at some of its own λs, which `points` index."""
    path, errors = some_points(validation.path, points), validation.fold_errors[:, points]
    return replace(validation, path=path, fold_errors=errors, converged=validation.converged[points])


def validate(
    training: Training,
    folds: Sequence[Fold],
    method: Method,
    lambdas: np.ndarray | None = None,
    progress: Progress = silent,
    gammas: Sequence[float] = (),
) -> CrossValidation:
    """The path of `training` with its errors on the folds. Without `lambdas`, the grid finds its own ends.

    Of several `gammas`, the one whose best λ has the lowest error replaces the method's own.
    """
    starts: dict[int, np.ndarray] = {}  # where each fold left off, for an extension of the grid to start from

    def solve(lambdas: np.ndarray, gammas: Sequence[float], index: int) -> Any:
        rows = training if index < 0 else folds[index].family.train(folds[index].times)
        found = method.fit_at_gammas(rows, lambdas, gammas, starts.get(index))
        starts[index] = found[0].coef[-1].copy()
        if index < 0:
            return found
        scores = [folds[index].family.score(rows, folds[index].held_out, one) for one in found]
        return [errors for errors, _ in scores], scores[0][1], found[0].converged

    def trainings() -> Iterator[Training]:
        return chain([training], (fold.family.train(fold.times) for fold in folds))

    def run(lambdas: np.ndarray, gammas: Sequence[float] = gammas or [method.gamma]) -> CrossValidation:
        jobs, on_share, family = (
            range(-1, len(folds)),
            partial(progress, Message("fit.validating")),
            folds[0].family,
        )
        replace(method, gamma=min(gammas)).solve_ahead(family, trainings, lambdas, on_share)
        whole, *scored = in_parallel(
            partial(solve, lambdas, gammas), jobs, threads=family.threads, on_share=on_share
        )
        errors, null_errors, converged = map(np.array, zip(*scored, strict=True))
        weights = np.array([fold.family.block_weights[fold.held_out] for fold in folds])
        best = int(np.tensordot(weights, errors, 1).min(axis=1).argmin())
        path = Path(**vars(whole[best]), method=replace(method, gamma=gammas[best]), training=training)
        converged, repeats = path.converged & converged.all(axis=0), np.array([fold.repeat for fold in folds])
        rivals = np.delete(errors, best, axis=1).reshape(len(folds), -1)
        return CrossValidation(path, errors[:, best], weights, null_errors, converged, repeats, rivals)

    if lambdas is not None:
        return run(lambdas)
    grid = method.grid(training)
    if method.l1_ratio > 0:
        found = run(grid)
    else:
        # More λs cost ridge little and a second pass much, so both extensions are solved in advance.
        above, below = _beyond(grid[::-1], RIDGE_SPARE_DECADES)[::-1], _beyond(grid, RIDGE_SPARE_DECADES)
        found = run(np.concatenate([above, grid, below]))
        first, last = len(above), len(above) + len(grid) - 1
        best = first + int(found.mean_error[first : last + 1].argmin())
        found = narrowed(
            found, np.arange(0 if best == first else first, last + 1 + (len(below) if best == last else 0))
        )
    for _ in range(MOST_EXTENSIONS):
        if found.best < len(found.path.lambdas) - 1 or _has_stopped_moving(found):
            break
        found = joined(
            found, run(_beyond(found.path.lambdas, DECADES_PER_EXTENSION), [found.path.method.gamma])
        )
    return found


def _beyond(lambdas: np.ndarray, decades: float) -> np.ndarray:
    """Continues a grid past its last value, at its own spacing."""
    ratio = lambdas[-1] / lambdas[-2]
    return lambdas[-1] * ratio ** np.arange(1, np.ceil(decades / abs(np.log10(ratio))) + 1)


def _has_stopped_moving(found: CrossValidation) -> bool:
    """Whether the last λ is in effect no penalty: a tenfold larger one does hardly worse."""
    path, total = found.path, found.path.training.null_error
    tenfold = max(int((path.lambdas >= 10 * path.lambdas[-1]).sum()) - 1, 0)
    before, last = path.training.error(some_points(path, [tenfold, -1]))
    # A fit that passes through every row gains on them for ever, so there the held-out rows decide.
    interpolates = last <= 1e-4 * total and found.mean_error[tenfold] <= 1.01 * found.mean_error[-1]
    is_negligible = last < path.training.negligible_error
    return bool(is_negligible or interpolates or before - last <= 1e-4 * last + 1e-10 * total)


def joined(first: CrossValidation, more: CrossValidation) -> CrossValidation:
    paths = first.path, more.path
    both: Any = {name: np.concatenate([getattr(path, name) for path in paths]) for name in BY_LAMBDA}
    errors, converged = (
        np.hstack([first.fold_errors, more.fold_errors]),
        np.append(first.converged, more.converged),
    )
    return replace(first, path=replace(first.path, **both), fold_errors=errors, converged=converged)
