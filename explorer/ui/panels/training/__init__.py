"""The two Training panels: for word vectors, and for networks."""
