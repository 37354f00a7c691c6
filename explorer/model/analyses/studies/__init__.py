"""The analyses that compare and score word vectors."""
