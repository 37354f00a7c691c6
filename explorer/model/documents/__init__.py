"""Documents as vectors: their topics, searching them by meaning, and labelling them."""
