"""Recurrent networks and attention: training them, and looking inside."""
