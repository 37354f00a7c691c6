"""What a column holds: numbers, dates, categories or text."""
