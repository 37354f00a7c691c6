"""The program on its computer: the launcher, starting, and the system report."""
