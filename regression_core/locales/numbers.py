"""Numbers as people read them."""

import math


def format_number(value: float | None, digits: int = 4) -> str:
    """`digits` significant digits, without an exponent from 0.00001 to a billion."""
    if value is None or math.isnan(value):
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if value == 0:
        return "0"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    power = int(exponent)
    if -5 <= power < 9:
        text = _without_trailing_zeros(f"{value:,.{max(digits - 1 - power, 0)}f}")
    else:
        text = f"{_without_trailing_zeros(mantissa)}e{power}"
    return text.replace("-", "−")


def _without_trailing_zeros(text: str) -> str:
    return text.rstrip("0").rstrip(".") if "." in text else text


def format_p_value(value: float) -> str:
    return "–" if math.isnan(value) else "< 0.001" if value < 0.001 else f"{value:.3f}"


def exact_text(value: float) -> str:
    """A number with all the digits that a file would have, so that it can be looked for there."""
    return f"{value:.12g}".replace("-", "−")


def r_squared_text(value: float, decimals: int = 3) -> str:
    """A fixed number of decimals, so that it does not jitter as it moves."""
    if math.isnan(value) or value <= -10:
        return format_number(value, 3)
    return f"{value:z.{decimals}f}".replace("-", "−")


def percentage(share: float) -> str:
    return "–" if math.isnan(share) else f"{share:.1%}"
