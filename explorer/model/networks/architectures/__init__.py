"""What a network is made of, apart from the task that it learns."""
