"""Processors and GPUs: choosing them, and compiling kernels for them."""
