"""Drawings of cells, equations and searches."""
