"""Readers of tables, one module for each format, and the roles of their rows and columns."""
