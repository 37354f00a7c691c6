"""What the panels share, and the jobs that change it."""
