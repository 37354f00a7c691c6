"""The transformer: one that is trained here, or a published one's weights in the same equations."""
