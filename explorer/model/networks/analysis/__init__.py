"""What can be found out about trained networks."""
