"""The analyses that lead back to a corpus's own words and sentences."""
