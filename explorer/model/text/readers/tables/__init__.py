"""Tables: a format to a file, and what their rows and columns are for."""
