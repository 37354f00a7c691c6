"""Analyses of trained networks: scores, attributions, comparisons and experiments."""
