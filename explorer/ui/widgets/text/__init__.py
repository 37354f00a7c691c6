"""The user's text, as tokens and quotations."""
