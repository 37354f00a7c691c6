"""Reusable views: arrays and strings in, signals out."""
