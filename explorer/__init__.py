"""Wordscope. Scripts use the names in `explorer.model`; everything else is internal."""

__version__ = "0.2.0"
