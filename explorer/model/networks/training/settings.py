from dataclasses import dataclass, replace
from typing import Any, Self

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.settings import Option, Settings, setting
from explorer.model.text.settings import LABEL_COLUMN
from explorer.model.training.options import DEVICE, EPOCHS, SEED, THREADS

CELLS = {"rnn": "RNN", "lstm": "LSTM", "gru": "GRU", "gru-torch": N_("GRU (torch's)")}
TITLES = {**CELLS, "transformer": N_("Transformer")}  # by `Network.cell`

_RECURRENT = ("architecture", "recurrent")
_ARCHITECTURE = Option(
    str,
    N_("Architecture"),
    N_(
        "A recurrent network reads one token after another, and carries a state along. "
        "In a transformer, every token attends to the others directly."
    ),
    choices={"recurrent": N_("Recurrent"), "transformer": N_("Transformer")},
)
_HEADS = Option(
    int,
    N_("Heads"),
    N_("How many ways of attending each layer has. They share its units equally."),
    limits=(1, 32),
    only_with=("architecture", "transformer"),
)
_CELL = Option(
    str,
    N_("Cell"),
    N_(
        "An RNN forgets quickly; the LSTM and the GRU have gates to remember with. "
        "torch's GRU has slightly different equations, and is the faster one on a GPU."
    ),
    choices=CELLS,
    only_with=_RECURRENT,
)
_UNIT = Option(
    str,
    N_("A token is"),
    N_("Words carry more meaning each. Characters need less text, and leave nothing unknown."),
    choices={"word": N_("A word"), "character": N_("A character")},
)
_LENGTH = Option(
    int,
    N_("Longest text"),
    N_("The most tokens that one training example has. Longer ones teach more, and take longer."),
    limits=(2, 5000),
    advanced=True,
)
_VOCABULARY = Option(
    int,
    N_("Vocabulary"),
    N_("How many of the most frequent tokens to know; the rest are unknown. Fewer is faster."),
    limits=(2, 1_000_000),
    advanced=True,
)


def _advanced(kind: type, label: str, help: str, low: float, high: float) -> Option:
    return Option(kind, label, help, limits=(low, high), advanced=True)


@dataclass(frozen=True, kw_only=True)
class NetworkSettings(Settings):
    """The settings that all networks share. The task chooses any that is None from its data."""

    architecture: str = setting("recurrent", _ARCHITECTURE)
    cell: str = setting("lstm", _CELL)
    heads: int | None = setting(None, _HEADS)
    hidden: int | None = setting(
        None,
        Option(
            int,
            N_("Units"),
            N_("The length of the hidden state. More learn more; fewer are easier to read."),
            limits=(1, 4096),
        ),
    )
    layers: int | None = setting(
        None,
        Option(
            int, N_("Layers"), N_("Each further layer reads the states of the one below."), (1, 12)
        ),
    )
    epochs: int | None = setting(None, EPOCHS)
    dim: int | None = setting(
        None,
        replace(
            _advanced(
                int, N_("Input size"), N_("The length of each token's input vector."), 1, 2000
            ),
            only_with=_RECURRENT,
        ),
    )
    batch: int | None = setting(
        None,
        _advanced(
            int, N_("Batch"), N_("Examples in each step. A GPU is faster with more."), 1, 8192
        ),
    )
    rate: float | None = setting(
        None,
        _advanced(
            float,
            N_("Learning rate"),
            N_("Adam's step size. Lower it if the loss rises."),
            1e-6,
            100,
        ),
    )
    dropout: float | None = setting(
        None,
        _advanced(
            float,
            N_("Dropout"),
            N_("The share of values hidden in training. Raise it if validation lags far behind."),
            0,
            0.9,
        ),
    )
    clip: float = setting(
        1.0,
        _advanced(
            float,
            N_("Gradient clipping"),
            N_(
                "A longer gradient is cut to this length, so that one batch cannot wreck the model."
            ),
            0.001,
            1e9,
        ),
    )
    gates: str | None = setting(
        None,
        Option(
            str,
            N_("Gates start"),
            N_(
                "Long memory (chrono initialisation) starts the gates' biases so that units keep "
                "their state for up to a whole example. Plain starts them near zero."
            ),
            choices={"long": N_("Long memory"), "plain": N_("Plain")},
            advanced=True,
            only_with=_RECURRENT,
        ),
    )
    seed: int = setting(1, SEED)
    threads: int | None = setting(None, THREADS)
    device: str = setting("auto", DEVICE)
    no_bias: bool = setting(
        False,
        Option(
            bool,
            N_("No biases"),
            N_("Leave every b out of the cell, as many course notes do."),
            advanced=True,
            only_with=_RECURRENT,
        ),
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.is_transformer and self.hidden and self.heads and self.hidden % self.heads:
            message = _(
                "{heads} heads cannot share {units} units equally. Choose a multiple of {heads} "
                "for the units (--hidden), or other heads (--heads)."
            )
            raise WordscopeError(message.format(heads=self.heads, units=self.hidden))

    @property
    def is_transformer(self) -> bool:
        return self.architecture == "transformer"

    def shaped(self, *, hidden: int, layers: int = 2, **automatic: Any) -> Self:
        """Return the settings with a transformer's automatic values filled in.

        A recurrent network ignores these values, and only has its layers default to one.
        """
        if not self.is_transformer:
            return self.filled(layers=1)
        units = self.hidden or hidden + -hidden % (self.heads or 1)
        heads = max(count for count in (1, 2, 3, 4) if units % count == 0)
        filled = self.filled(hidden=units, heads=heads, layers=layers, **automatic)
        return replace(filled, dim=None).filled(dim=units)

    def filled(self, **automatic: Any) -> Self:
        """Return the settings with these values in place of None.

        The values are clamped to the limits, so that an automatic choice never raises an error.
        """
        options = self.options()
        unset = {name: value for name, value in automatic.items() if getattr(self, name) is None}
        return replace(self, **{name: options[name].within(value) for name, value in unset.items()})


@dataclass(frozen=True, kw_only=True)
class TextNetworkSettings(NetworkSettings):
    vocabulary: int | None = setting(None, _VOCABULARY)
    length: int | None = setting(None, _LENGTH)
    freeze: bool = setting(
        False,
        Option(
            bool,
            N_("Freeze the input vectors"),
            N_("Keep ready-made word vectors as they are. Useful when there is little text."),
            advanced=True,
        ),
    )


@dataclass(frozen=True, kw_only=True)
class LanguageModelSettings(TextNetworkSettings):
    """The settings of a `LanguageModel`. Any that is None is chosen from the data."""

    unit: str = setting("word", _UNIT)
    epoch_tokens: int | None = setting(
        None,
        _advanced(
            int,
            N_("Tokens an epoch"),
            N_("Make each epoch a random part of a large corpus. Automatic means all of it."),
            100,
            2e9,
        ),
    )
    discount: float | None = setting(
        None,
        _advanced(
            float,
            N_("Rare-token discount"),
            N_(
                "Training takes this much off each token's count, and shares it among all tokens. "
                "It leaves room for those that a small text has not shown."
            ),
            0,
            1,
        ),
    )


@dataclass(frozen=True, kw_only=True)
class ClassifierSettings(TextNetworkSettings):
    """The settings of a `Classifier`. Any that is None is chosen from the data."""

    unit: str | None = setting(None, _UNIT)
    label_column: str | None = setting(None, LABEL_COLUMN)


@dataclass(frozen=True, kw_only=True)
class RecallSettings(NetworkSettings):
    """The settings of the `Recall` task. Any that is None is chosen automatically."""

    distance: int = setting(
        20,
        Option(
            int,
            N_("Distance"),
            N_("How many tokens stand between the cue and the question. In words, it is the most."),
            limits=(1, 2000),
        ),
    )
    wording: str = setting(
        "symbols",
        Option(
            str,
            N_("Wording"),
            N_("Bare symbols; or a country, some sentences, and a question about the language."),
            choices={"symbols": N_("Symbols"), "en": "English", "zh": "中文"},
        ),
    )


@dataclass(frozen=True, kw_only=True)
class Seq2SeqSettings(TextNetworkSettings):
    """The settings of a `Seq2Seq` model. Any that is None is chosen from the data."""

    attention: str = setting(
        "general",
        Option(
            str,
            N_("Attention"),
            N_("How the decoder scores each source token. With none, it sees only the last state."),
            choices={"general": "general", "dot": "dot", "concat": "concat", "none": N_("none")},
            only_with=_RECURRENT,
        ),
    )
    source_unit: str | None = setting(None, replace(_UNIT, label=N_("Source token")))
    target_unit: str | None = setting(None, replace(_UNIT, label=N_("Target token")))
    label_column: str | None = setting(None, replace(LABEL_COLUMN, label=N_("Target column")))
    one_way: bool = setting(
        False,
        Option(
            bool,
            N_("Encode left to right only"),
            N_("Otherwise half the encoder's units read the source backwards, which helps."),
            advanced=True,
            only_with=_RECURRENT,
        ),
    )
