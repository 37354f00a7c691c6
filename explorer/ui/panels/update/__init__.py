"""The Inside panel, a module for each tab."""
