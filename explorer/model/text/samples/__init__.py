"""The corpora that come with the program."""
