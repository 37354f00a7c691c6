"""The strip along the bottom that tells a lesson."""
