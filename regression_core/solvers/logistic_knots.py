"""The λs at which terms enter and leave a path that is curved between them, found by the secant method."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from regression_core.solvers.knots import Knot

KNOTS_AT_ONCE = 64
MOST_ROUNDS = 40
PRECISION = 2e-6  # as a share of λ, which is about as well as the solutions themselves know it

# For descending λs, it gives each term's margin (L, p). That is its size while it is in use. Otherwise it is
# negative: its gradient less its penalty. So it is smooth on each side of a knot, and 0 there.
Margins = Callable[[np.ndarray], np.ndarray]


def curved_knots(lambdas: np.ndarray, is_in: np.ndarray, margins_at: Margins) -> Iterator[Knot]:
    """`is_in` (L, p) says which penalised terms are in use. A round's guesses are solved as one path."""
    changes = iter(np.argwhere(is_in[1:] != is_in[:-1]).tolist())
    known = margins_at(lambdas)
    held_back: list[Knot] = []
    while batch := list(islice(changes, KNOTS_AT_ONCE)):
        # Each search has its points above the knot and those below it, the nearest last.
        searches = [
            [
                [(lambdas[at], known[at, term]) for at in side if is_in[at, term] == is_in[side[-1], term]]
                for side in ([max(point - 1, 0), point], [min(point + 2, len(lambdas) - 1), point + 1])
            ]
            for point, term in batch
        ]
        guesses, is_open = np.array([_guess(*sides) for sides in searches]), np.ones(len(batch), bool)
        for _ in range(MOST_ROUNDS):
            if not is_open.any():
                break
            asked, places = np.unique(-guesses[is_open], return_inverse=True)
            for index, margins in zip(np.flatnonzero(is_open), margins_at(-asked)[places], strict=True):
                (point, term), sides, tried = batch[index], searches[index], guesses[index]
                sides[int((margins[term] > 0) != is_in[point, term])].append((tried, margins[term]))
                guesses[index] = _guess(*sides)
                is_open[index] = abs(guesses[index] - tried) > PRECISION * tried
        found = zip(guesses.tolist(), batch, strict=True)
        held_back += [Knot(guess, term, not is_in[point, term]) for guess, (point, term) in found]
        held_back.sort(key=lambda knot: -knot.lambda_)
        # The next batch may have earlier knots between the same two λs.
        yield from (knot for knot in held_back if knot.lambda_ > lambdas[batch[-1][0]])
        held_back = [knot for knot in held_back if knot.lambda_ <= lambdas[batch[-1][0]]]
    yield from held_back


def _guess(above: list[tuple[float, float]], below: list[tuple[float, float]]) -> float:
    """The secant of whichever side is then nearer to its own last point, or else the middle."""
    high, low, guesses = above[-1][0], below[-1][0], []
    for side in (above, below):
        (far, far_margin), (near, margin) = side[-2:] if len(side) > 1 else side * 2
        if margin != far_margin:
            guess = near - margin * (near - far) / (margin - far_margin)
            if low * (1 - PRECISION) <= guess <= high * (1 + PRECISION):
                guesses.append((abs(guess - near) * abs(guess - far), min(max(guess, low), high)))
    return float(min(guesses)[1] if guesses else (low + high) / 2)
