"""Numbers that stand for "missing", such as −999."""

import numpy as np

_NINES = (-99, -99.9, -99.99, -999, -999.9, -999.99, -999.25, -9999, -9999.9, -99999, -999999, -9999999)
_LOW = (*_NINES, -9, -9.9, -9.99, -77, -88, -98, -200, -777, -888, -998, -7777, -8888, -9998, -32767, -32768)
_HIGH = (99, 99.9, 999, 999.9, 9999, 9999.9, 99999, 999999, 9999999, 99999999, 998, 9998, 32767, 65535)
_FEWEST_OTHERS = 5


def find_codes(numbers: np.ndarray, lowest: np.ndarray, highest: np.ndarray) -> dict[int, list[float]]:
    """The codes in each row of `numbers`, a (columns, rows) array with those extremes."""
    found: dict[int, list[float]] = {}
    single: list[tuple[int, float]] = []
    for sign, codes, extremes in ((1, _LOW, lowest), (-1, _HIGH, highest)):
        for column in np.flatnonzero(np.isin(extremes, codes)).tolist():
            # Mirrored, a high code is a low one.
            values = sign * numbers[column]
            levels, counts = np.unique(values[np.isfinite(values)], return_counts=True)
            leading = int(np.isin(sign * levels[:3], codes).cumprod().sum())
            for taken in range(leading, 0, -1):
                code = float(sign * levels[taken - 1])
                if counts[taken:].sum() >= _FEWEST_OTHERS and _far_outside(code, levels[taken - 1 :]):
                    stated = (sign * levels[:taken]).tolist()
                    if counts[:taken].sum() > 1 or (code in _NINES and code <= -999):
                        found.setdefault(column, []).extend(stated)
                    else:
                        single.append((column, code))
                    break
    # One cell is no pattern, unless the file uses that code elsewhere.
    known = {code for codes in found.values() for code in codes}
    for column, code in single:
        if code in known:
            found.setdefault(column, []).append(code)
    return found


def _far_outside(code: float, levels: np.ndarray) -> bool:
    """`levels` ascend from the code, or from its mirror image."""
    gap, others = levels[1] - levels[0], levels[1:]
    spread = others[-1] - others[0]
    if len(others) < 2:
        return code in _NINES
    if -77 < code < 0:
        return bool(gap > 3 * spread or (others[0] >= 0 and gap > spread))
    if code > 0:
        return bool(gap > 3 * spread and gap > code / 2)
    lone_negative = others[0] >= 0 and len(others) > 2 and gap > 2 * np.median(np.diff(others))
    return bool(
        gap > 1.5 * spread or (lone_negative and gap > 0.05 * spread) or (others[0] >= 0 and code in _NINES)
    )
