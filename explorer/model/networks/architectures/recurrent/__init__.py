"""RNN, LSTM and GRU networks, with explicit equations for tracing and fused layers for training."""
