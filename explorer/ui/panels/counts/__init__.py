"""The Counts panel, a module for each tab."""
