"""The Documents panel, and the map beside it."""
