"""The analyses that show how word vectors and networks learn."""
