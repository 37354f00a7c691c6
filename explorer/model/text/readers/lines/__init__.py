"""Mending text a line at a time, as it streams by."""
