"""Segmenting Chinese."""

import regex

HAN = regex.compile(r"\p{Han}")


def segment(run: str) -> list[str]:
    """The words of a run of Han characters in Simplified script."""
    import rjieba  # builds its dictionary on import

    return rjieba.cut(run)


def is_known_word(word: str) -> bool:
    """Whether the segmenter's own dictionary has this Simplified word."""
    import rjieba

    return bool(rjieba.has_word(word))
