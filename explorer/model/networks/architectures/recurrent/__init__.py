"""RNN, LSTM and GRU: written out for showing, and fused for training."""
