"""The analyses of the Documents layout: topics, search, labels and cross-tables."""
