"""Scoring, comparing and explaining word vectors."""
