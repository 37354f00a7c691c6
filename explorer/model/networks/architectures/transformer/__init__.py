"""The transformer's equations, which serve both models trained here and pretrained ones."""
