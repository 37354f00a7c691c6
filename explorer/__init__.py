"""Wordscope. Scripts use the names in `explorer.model`; everything else is internal."""

__version__ = "0.1.0"
