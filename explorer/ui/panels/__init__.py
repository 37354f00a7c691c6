"""The panels, one dock each. They communicate only through the workspace."""
