"""Writing numbers so that they can be checked with a pencil."""

import math

import numpy as np
import regex

from explorer.model.base.language import _
from explorer.model.base.ranking import top_rows

_TERMS = 3  # of a sum, that are written out


def exact(value: float) -> str:
    """Format a count, with decimals only if it has any, as it may under harmonic weighting."""
    return f"{value:,.4f}".rstrip("0").rstrip(".")


def digits(value: float, significant: int = 4) -> str:
    """Format a number to `significant` digits, with a real minus and if possible no exponent."""
    if not value:
        return "0"
    places = significant - 1 - math.floor(math.log10(abs(value))) if math.isfinite(value) else 0
    if places > significant + 5:
        return f"{value:.{significant - 1}e}".replace("-", "−")
    text = f"{value:,.{max(places, 0)}f}"
    return (text.rstrip("0").rstrip(".") if "." in text else text).replace("-", "−")


def compact(value: float, significant: int = 3) -> str:
    """Format a number of any size in few characters, such as 0.0123 or 1.23e−7."""
    if not value or not math.isfinite(value) or 0.001 <= abs(value) < 10_000:
        return digits(value, significant)
    mantissa, exponent = f"{value:.{significant - 1}e}".split("e")
    return f"{mantissa}e{int(exponent)}".replace("-", "−")


def fixed(value: float, places: int = 3) -> str:
    return f"{value:z.{places}f}".replace("-", "−").replace("inf", "∞")


def operand(text: str) -> str:
    """Return a formatted number in brackets if it is negative, so that it can follow a sign."""
    return f"({text})" if text.startswith("−") else text


def without_needless_brackets(text: str) -> str:
    """Return a formula without the brackets around negative operands that follow no sign."""
    return regex.sub(r"(?<=^|\()\((−[\d.∞e−]+)\)(?!²)", r"\1", text)


def sum_of_products(a: np.ndarray, b: np.ndarray, most: int = _TERMS) -> str:
    """Write out a dot product as its `most` largest terms, with the rest as one number."""
    largest = top_rows(np.abs(a * b), most)
    terms = [f"{operand(fixed(a[at]))} × {operand(fixed(b[at]))}" for at in largest]
    rest = _("{value} from the rest").format(value=operand(fixed(a @ b - a[largest] @ b[largest])))
    return " + ".join([*terms, *([rest] if len(a) > most else [])])


def softmax_share(score: float, scores: np.ndarray) -> str:
    """Write out exp(score) / Σ exp(scores), with the sum evaluated."""
    logarithm = log_total(scores)
    tens, rest = divmod(logarithm / math.log(10), 1)
    is_plain = not 5 < abs(tens) < math.inf
    total = digits(math.exp(logarithm), 5) if is_plain else f"{10**rest:.4f}e{tens:.0f}"
    return f"exp({fixed(score)}) / {total}"


def log_total(scores: np.ndarray) -> float:
    """Return log Σ exp(scores), the logarithm of a softmax's denominator."""
    top = scores.max()
    return float(top + np.log(np.exp(scores - top).sum()) if top > -np.inf else top)


def short_number(value: float) -> str:
    """Return a number in few digits, such as 16.5M for 16,452,605."""
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if value >= size * 0.9995:
            return f"{value / size:.3g}{suffix}"
    return f"{value:.0f}"
