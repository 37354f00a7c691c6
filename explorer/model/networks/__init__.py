"""Recurrent networks and transformers: training them, running them and inspecting them."""
