"""Text files whose layout holds fields: each becomes a table, with its speakers and dates."""
