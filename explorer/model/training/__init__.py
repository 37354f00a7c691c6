"""The one contract of every training, and what is recorded of it."""
