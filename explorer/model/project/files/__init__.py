"""Each kind of item as a file, in every released format."""
