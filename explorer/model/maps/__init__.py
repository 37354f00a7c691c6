"""Laying points out on a plane, and drawing many of them."""
