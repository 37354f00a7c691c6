"""The window. It shows what `explorer.model` computes, and computes nothing itself."""
