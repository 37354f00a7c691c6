"""The analyses of what a network predicts, why it does, and how well."""
