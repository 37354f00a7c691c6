"""The analyses that count a corpus."""
