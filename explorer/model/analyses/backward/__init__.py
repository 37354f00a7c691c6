"""The analyses of a backward pass."""
