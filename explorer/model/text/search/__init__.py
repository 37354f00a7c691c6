"""Finding items in a corpus."""
