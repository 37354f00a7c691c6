"""The Inspector: a network reading a text, a step at a time."""
