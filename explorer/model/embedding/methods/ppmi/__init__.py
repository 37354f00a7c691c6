"""Word vectors by counting: PPMI and its truncated SVD."""
