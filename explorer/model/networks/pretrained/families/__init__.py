"""One function for each family of models, from its config.json and tensors to our equations."""
