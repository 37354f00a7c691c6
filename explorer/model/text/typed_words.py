"""Lists of words as people type them."""

import regex


def listed_words(text: str) -> list[str]:
    """Return each word once. Spaces, or commas of either language, stand between them."""
    return list(dict.fromkeys(filter(None, regex.split(r"[\s，、]+|,(?!\d)", text))))


def words_in(text: str) -> list[str]:
    """Return the words of a list or of a sum, roughly."""
    return regex.findall(r"\p{L}[\w']*", text)
