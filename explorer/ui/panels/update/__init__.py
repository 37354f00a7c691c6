"""The panel that shows how vectors learn, a module for each tab."""
