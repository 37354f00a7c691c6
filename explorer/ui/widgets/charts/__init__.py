"""Plots, heat maps and clouds of points."""
