"""Whether a text is unlike those that a network learnt from."""

import numpy as np

from explorer.model.base.language import _
from explorer.model.networks.trace import Trace, softmax

_UNSURE = 0.45  # a threshold on the geometric mean of the output tokens' probabilities
_MOST_NAMED = 6
_MANY_UNKNOWN = 0.25  # of the tokens. A decoder is thrown by even one.


def strangeness(trace: Trace) -> str:
    """Return a caution if the text is unlike the training data, and otherwise ""."""
    network = trace.network
    length = len(trace.source.ids)
    if network.max_positions and length > network.max_positions:
        message = _(
            "It learnt from texts of up to {count:,} tokens. Later positions are new to it."
        )
        return message.format(count=network.max_positions)
    is_mostly_known = trace.unknown().mean() < _MANY_UNKNOWN
    if network.kind != "seq2seq" and is_mostly_known:
        return ""
    unlike = _("This text is unlike those that it learnt from, so expect mistakes.")
    reasons = []
    if unknown := list(dict.fromkeys(np.array(trace.names())[trace.unknown()])):
        reasons.append(_("It never saw: {tokens}.").format(tokens=" ".join(unknown[:_MOST_NAMED])))
    if network.kind != "seq2seq":
        return " ".join([unlike, *reasons])
    sizes = network.record.sizes
    if length > (usual := sizes.get("usual", sizes.get("source", length))):
        reasons.append(_("Hardly any had more than {count:.0f} tokens.").format(count=usual))
    best = softmax(trace.logits_of(trace.readout)).max(axis=1)
    if np.exp(np.log(best).mean()) < _UNSURE:
        reasons.append(_("It is unsure of most of its output."))
    return " ".join([unlike, *reasons]) if reasons else ""
