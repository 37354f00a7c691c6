"""The Concordance panel."""
