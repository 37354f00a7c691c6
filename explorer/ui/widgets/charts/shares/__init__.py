"""Shares by group with their intervals, as small multiples of bars or of lines."""
