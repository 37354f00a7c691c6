"""The error that bad input raises."""

import re

_FLAG = re.compile(r" ?[(（]--(?:column-type .*date-mdy|[a-z-]+)[)）]")


class WordscopeError(Exception):
    """An error that the user can act on. Its message names the cause and the remedy."""


def without_flags(message: object) -> str:
    """Return a message without the flags that it gives in brackets for the command line."""
    return _FLAG.sub("", str(message or ""))
