"""How a network is trained. Only trainer.py and material.py can be imported without torch."""
