"""The learning curves of a network, against the baselines of its task."""

import numpy as np

from explorer.model.base.language import N_, _
from explorer.model.networks.analysis.replay import epochs_done
from explorer.model.networks.network import Network, NetworkRecord
from explorer.model.results.figures import Chart, ChartAxis, Series

_LOSS_BASELINES = {
    "lm": N_("bigram model"),
    "classifier": N_("labels' frequencies"),
    "recall": N_("chance"),
    "seq2seq": N_("bigram model, without the source"),
}


def loss_chart(network: Network, epoch: float) -> Chart:
    """Return the training and validation losses, with a mark at this epoch."""
    record = network.record
    x, y = np.reshape(record.curve, (-1, 2)).T
    series = [Series(x, y, name=_("training")), *_validation(record, "loss")]
    series += _baseline(record, "loss", _(_LOSS_BASELINES[network.kind]))
    if len(x):
        series.append(Series([epoch], [np.interp(epoch, x, y)], "text", "mark"))
    return Chart(series, _epoch_axis(record), ChartAxis(_("loss")))


def accuracy_chart(network: Network) -> Chart | None:
    """Return the share of the validation rows that were right, or None for a language model."""
    record = network.record
    if network.kind == "lm":
        return None
    guess = _("chance") if network.kind == "recall" else _("commonest label")
    series = [
        *_validation(record, "accuracy" if network.is_classifier else "exact", scale=100),
        *_baseline(record, "accuracy", guess, scale=100),
        *_baseline(record, "tfidf", "TF-IDF", "purple", scale=100),
    ]
    title = _("Accuracy") if network.is_classifier else _("Exactly right")
    return Chart(series, _epoch_axis(record), ChartAxis(f"{title} (%)", limits=(-4, 104)))


def _last_epoch(record: NetworkRecord) -> float:
    """Return where the curves end, or during the training, where they may come to."""
    return epochs_done(record) if record.best_epoch else record.settings["epochs"]


def _epoch_axis(record: NetworkRecord) -> ChartAxis:
    margin = 0.02 * _last_epoch(record)  # so that a mark at either end is whole
    return ChartAxis(_("epoch"), limits=(-margin, _last_epoch(record) + margin))


def _validation(record: NetworkRecord, measure: str, scale: float = 1) -> list[Series]:
    values = [scale * scores[measure] for scores in record.validation]
    epochs = np.arange(1, len(values) + 1, dtype=float).clip(max=epochs_done(record))
    return [Series(epochs, values, "highlight", "marked", _("validation"))]


def _baseline(
    record: NetworkRecord, measure: str, name: str, colour: str = "muted", scale: float = 1
) -> list[Series]:
    if measure not in record.baselines:
        return []
    level = scale * record.baselines[measure]
    return [Series([0, _last_epoch(record)], [level, level], colour, "dashes", name)]
