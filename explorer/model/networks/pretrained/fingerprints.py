"""The hashes by which a project knows a pretrained model, wherever its folder is."""

import hashlib

from explorer.model.networks.network import Network

_SAMPLED = 64  # about this many places along each axis of a weight


def fingerprint(network: Network) -> str:
    """Return a hash of some weights that identifies a pretrained model."""
    if "positions" in network.weights and not network.is_classifier:
        return _of_two_weights(network)
    # Fine-tuning may change only a head or a few matrices, so every weight is sampled.
    digest = hashlib.sha256()
    for name, array in sorted(network.weights.items()):
        grid = tuple(slice(None, None, max(length // _SAMPLED, 1)) for length in array.shape)
        digest.update(f"{name}{array.shape}".encode() + array[grid].tobytes())
    return digest.hexdigest()


def has_fingerprint(network: Network, expected: str) -> bool:
    """Return whether this is the model that was saved with that fingerprint.

    Projects of format 2 know a classifier by the fingerprint that it has without its head.
    """
    if fingerprint(network) == expected:
        return True
    return "positions" in network.weights and _of_two_weights(network) == expected


def _of_two_weights(network: Network) -> str:
    """Return the hash that saved projects hold for a GPT-2 or a BERT. It must never change."""
    last = network.weights[f"encoder.{network.layers - 1}.feed.W_2"]
    return hashlib.sha256(network.weights["positions"].tobytes() + last[:8].tobytes()).hexdigest()
