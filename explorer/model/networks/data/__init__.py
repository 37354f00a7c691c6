"""Tokens as ids, and the batches that a network reads."""
