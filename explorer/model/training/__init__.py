"""The interface that every trainer shares, and what is recorded of a training."""
