"""How a network is trained. Only learner.py needs torch to be imported."""
