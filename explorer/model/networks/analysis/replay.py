"""A network as it was at each moment of its training."""

from dataclasses import replace

import numpy as np

from explorer.model.networks.network import Network, NetworkRecord
from explorer.model.networks.tasks.calibration import at_temperature


def epochs_done(record: NetworkRecord) -> float:
    """Return how far the training got. Its last epoch may have been stopped, or be under way."""
    begun = len(record.loss)
    return begun if record.diverged else min(begun, record.completed * record.settings["epochs"])


def own_epoch(record: NetworkRecord) -> float:
    """Return how many epochs had been done when the network had the weights that it has now."""
    if record.best_epoch or record.diverged:
        return min(record.best_epoch, epochs_done(record))
    return epochs_done(record)


def replayed_epochs(network: Network) -> list[float]:
    """Return the epochs of the timeline's moments and of the network itself, in order."""
    own = own_epoch(network.record)
    others = (moment.epoch for moment in network.timeline if not np.isclose(moment.epoch, own))
    return sorted([own, *others])


def network_at(network: Network, epoch: float) -> Network:
    """Return the network as it was at one of its `replayed_epochs`.

    A classifier keeps its final temperature, so that its confidence does not jump at the end.
    """
    if epoch == own_epoch(network.record):
        return network
    halves = next(moment.weights for moment in network.timeline if moment.epoch == epoch)
    weights = {name: array.astype(np.float32) for name, array in halves.items()}
    earlier = replace(network, weights=weights, timeline=())
    temperature = network.record.results.get("temperature")
    return at_temperature(earlier, temperature) if temperature else earlier
