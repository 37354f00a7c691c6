"""Getting items into and out of a project."""
