"""The visible text of formatted documents, a format to a file."""
