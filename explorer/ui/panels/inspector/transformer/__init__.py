"""The views that only a transformer has."""
