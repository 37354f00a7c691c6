"""From people's files to a corpus."""
