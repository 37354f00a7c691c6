"""The command line: the same model code as the window, without Qt."""
