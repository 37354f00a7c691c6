"""From files to tokens, counts and vocabularies."""
