"""What a lesson does to the whole window: playing its steps, and the commands of its menu."""
