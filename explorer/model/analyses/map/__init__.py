"""The map of words or documents, and the query that is asked beside it."""
