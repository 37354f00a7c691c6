"""Pretrained transformers, read from a Hugging Face folder."""
