"""Learning from a few labelled documents, and labelling the rest."""
