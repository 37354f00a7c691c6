"""Lessons, and what a student has done in them."""
