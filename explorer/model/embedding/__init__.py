"""Word vectors: training them, asking them questions, and exchanging them."""
