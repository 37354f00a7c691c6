"""The Corpus panel."""
