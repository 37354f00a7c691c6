"""From text to documents and tokens."""
