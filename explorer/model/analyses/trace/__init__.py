"""The analyses that look into a network as it reads a text."""
