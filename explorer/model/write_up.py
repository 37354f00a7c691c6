"""How a result was made, as a paragraph for a methods section."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from explorer import __version__
from explorer.model.base.language import N_, _
from explorer.model.base.settings import Option
from explorer.model.catalogue import KINDS
from explorer.model.embedding.embedding import Embedding
from explorer.model.networks.analysis.results import cautions, result_rows, score_rows, scores_of
from explorer.model.networks.network import Network
from explorer.model.networks.pretrained.folder import encoder_rows, name_of
from explorer.model.networks.pretrained.vectors import EMBEDDED, embedding_sentence
from explorer.model.text.corpus import Corpus
from explorer.model.text.lexicon import Lexicon
from explorer.model.text.settings import CorpusSettings
from explorer.model.text.tokenizing.chinese import HAN

_TOKENIZERS = {
    "auto": N_("It was cut into words at spaces and punctuation."),
    "whitespace": N_("It was cut into words at spaces."),
    "characters": N_("It was cut into characters."),
}
_LISTS = ("stop_words", "dictionary", "merges")


def methods_paragraph(item: Any, then: str = "", columns: Sequence[str] = ()) -> str:
    """Return a paragraph with all that is needed to make the item again from the same text.

    For a corpus, it tells how those of `columns` were made that were added. Any word lists
    follow it, each on a line of its own.
    """
    record = getattr(item, "record", None)
    if isinstance(item, Corpus):
        settings = replace(item.settings, document=item.document_unit, text_column=item.text_column)
        settings = replace(settings, min_count=item.vocabulary.min_count)
        source = (item.name, item.text_hash, __version__)
        documents = _("There were {count:,} documents.").format(count=item.documents)
        added = column_sentences(item, [*item.added_in(settings.where), *columns])
        rest = [documents, _sizes(item.lexicon), added, then]
        return _written(source, settings, item.lexicon.words, rest)
    if record is None:
        return ""
    if isinstance(item, Network) and item.folder:
        rows = result_rows(item)
        if item.is_classifier:  # or the pooling of its vectors would be taken for its head's
            rows = [row for row in rows if row not in encoder_rows(item)]
        facts = "; ".join(map(": ".join, rows))
        sentence = _("The pretrained model {model} ({facts}) was run by Wordscope {version}.")
        return " ".join(
            [sentence.format(model=name_of(item.folder), facts=facts, version=__version__), then]
        ).strip()
    trained = [training_sentence(item.kind, record.settings), then]
    if record.completed < 1:
        trained.insert(1, _("It was stopped at {part:.0%}.").format(part=record.completed))
    source = (record.corpus_name, record.corpus_hash, record.version)
    if isinstance(item, Network) and record.corpus_hash:
        reading = item.source.reading  # but a network keeps punctuation, and by default every word
        reading = replace(reading, keep_punctuation=True, min_count=reading.min_count or 1)
        if item.source.unit == "character":
            reading = replace(reading, tokenizer="characters")
        return _written(
            source, reading, item.source.tokens, [*trained, _labels(item), _split(item)]
        )
    if isinstance(item, Embedding) and (origin := item.lexicon.origin):
        reading = replace(origin.settings, min_count=origin.min_count)
        return _written(source, reading, item.lexicon.words, [_sizes(item.lexicon), *trained])
    return " ".join(filter(None, [f"Wordscope {record.version}.", record.credit, *trained]))


def column_sentences(corpus: Corpus, names: Iterable[str]) -> str:
    """Return how those of these columns were made that did not come with the text."""
    used = (name for name in dict.fromkeys(names) if name in corpus.added)
    return " ".join(_column_sentence(name, corpus.added[name].methods) for name in used)


def _column_sentence(name: str, methods: str) -> str:
    return f"{_('The column “{name}” was added in Wordscope.').format(name=name)} {methods}".strip()


def _labels(network: Network) -> str:
    added = network.record.added_labels
    return _column_sentence(network.label_column or "", added["methods"]) if added else ""


def training_sentence(kind: str, settings: Mapping[str, Any]) -> str:
    if kind == EMBEDDED:
        return embedding_sentence(settings)
    own = KINDS[kind].settings_type
    listed = _listed(own.options(), own.in_force(settings))
    sentence = _("{method} was trained ({settings}).")
    return sentence.format(method=_(KINDS[kind].title), settings=listed)


def _written(
    source: tuple[str, str, str], settings: CorpusSettings, words: Sequence[str], rest: list[str]
) -> str:
    opening = _(
        "The corpus “{0}” was read by Wordscope {2}; the text that it kept has the SHA-256 {1}."
    )
    is_segmented = settings.tokenizer == "auto" and any(map(HAN.search, words[:5000]))
    options = settings.options()
    values = {
        name: value
        for name, value in settings.to_json().items()
        if name not in ("tokenizer", *_LISTS)
    }
    sentences = [
        opening.format(*source),
        _(_TOKENIZERS[settings.tokenizer]),
        _("Chinese was segmented by rjieba.") if is_segmented else "",
        "" if settings.keep_case else _("Letters were made lower case."),
        _("The options were: {options}.").format(options=_listed(options, values)),
    ]
    lists = {
        _(options[name].label): listed for name in _LISTS if (listed := getattr(settings, name))
    }
    sentences += [
        _("{list}: {count:,} entries, given below.").format(list=title, count=len(entries))
        for title, entries in lists.items()
    ]
    if not lists:
        sentences.append(_("There were no stop words, user dictionary or merges."))
    lines = [f"{title}: {'; '.join(entries)}" for title, entries in lists.items()]
    return "\n".join([" ".join(filter(None, sentences + rest)), *lines])


def _sizes(lexicon: Lexicon) -> str:
    if lexicon.counts is None:
        return ""
    sentence = _("The vocabulary had {words:,} words, which made up {tokens:,} tokens.")
    return sentence.format(words=len(lexicon.words), tokens=int(lexicon.counts.sum()))


def _split(network: Network) -> str:
    """Return how the network was tested, and with what result."""
    scores = scores_of(network)
    sentences = [
        _(
            "The seed split the data into training, validation and test parts, and the epoch that "
            "was best on validation, number {epoch}, was kept."
        ).format(epoch=network.record.best_epoch)
    ]
    if scores.get("folds", 1) > 1:
        folds = _(
            "The scores are cross-validated over {folds} stratified folds. The first is that test "
            "part, a tenth of the rows. Each other is a quarter of the rest, and was labelled by a "
            "network trained in the same way without it."
        )
        sentences.append(folds.format(**scores))
    if network.kind == "classifier" and "temperature" in scores:
        scaling = _("Its confidence was calibrated by temperature scaling (T = {temperature:.3g}).")
        sentences.append(scaling.format(**scores))
    if rows := score_rows(network):
        sentences.append(_("The results were: {rows}.").format(rows="; ".join(map(" ".join, rows))))
    return " ".join([*sentences, *cautions(network)])


def _listed(options: Mapping[str, Option], values: Mapping[str, Any]) -> str:
    """Return the settings as a list in words, leaving out those that are unset or switched off."""

    def shown(option: Option, value: Any) -> str:
        if option.kind is bool:
            return _(option.label)
        choice = option.choices.get(str(value))
        plain = f"“{value}”" if option.kind is str else str(value)
        return f"{_(option.label)}: {_(choice) if choice else plain}"

    given = (pair for pair in values.items() if pair[1] is not None and pair[1] is not False)
    return "; ".join(shown(options[name], value) for name, value in given)
