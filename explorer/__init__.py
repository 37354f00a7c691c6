"""Wordscope. Scripts use the names in `explorer.model`; everything else is internal."""

import os

__version__ = "0.3.0"

# On a GPU, torch 2.13 sends some products to Triton, which needs a C compiler and Python's headers.
# torch reads this as it is imported.
os.environ.setdefault("TORCH_DISABLE_NATIVE_JIT", "1")
