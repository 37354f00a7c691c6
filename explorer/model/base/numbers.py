"""Writing numbers so that they can be checked with a pencil."""

import math


def exact(value: float) -> str:
    """A count: whole where it is whole, as it is not under harmonic weighting."""
    return f"{value:,.4f}".rstrip("0").rstrip(".")


def digits(value: float, significant: int = 4) -> str:
    """So many digits, without an exponent where it can be helped, and with a real minus."""
    if not value:
        return "0"
    places = significant - 1 - math.floor(math.log10(abs(value))) if math.isfinite(value) else 0
    if places > significant + 5:
        return f"{value:.{significant - 1}e}".replace("-", "−")
    text = f"{value:,.{max(places, 0)}f}"
    return (text.rstrip("0").rstrip(".") if "." in text else text).replace("-", "−")


def fixed(value: float, places: int = 3) -> str:
    return f"{value:z.{places}f}".replace("-", "−")


def operand(text: str) -> str:
    """A negative number needs brackets after a sign."""
    return f"({text})" if text.startswith("−") else text
