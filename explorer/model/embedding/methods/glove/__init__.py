"""GloVe: a weighted least-squares fit to the logarithms of co-occurrence counts."""
