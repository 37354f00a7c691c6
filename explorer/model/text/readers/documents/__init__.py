"""The visible text of formatted documents, with one module for each format."""
