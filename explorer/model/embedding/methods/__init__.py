"""The ways to make word vectors, a folder each, and what they share."""
