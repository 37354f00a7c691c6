"""What a result must say when it rests on a column that a classifier filled in."""

from collections.abc import Sequence

from explorer.model.base.language import _
from explorer.model.text.added_columns import PREDICTIONS
from explorer.model.text.corpus import Corpus
from explorer.model.text.values.notation import columns_named, key


def classifier_cautions(corpus: Corpus, conditions: Sequence[str | None], *names: str) -> list[str]:
    """Return a caution for each column that a classifier filled in, of those that a result uses.

    They are the columns with these names, and those in the conditions and in Keep only.
    """
    named = {key(name) for name in names}
    named.update(*map(columns_named, (corpus.settings.where, *conditions)))
    used = (name for name in corpus.all_columns if key(name) in named)
    return [_classifier_caution(corpus, name) for name in used if _is_guessed(corpus, name)]


def _is_guessed(corpus: Corpus, name: str) -> bool:
    if name in corpus.added:
        column = corpus.added[name]
        return column.kind == PREDICTIONS and column.settings.get("guessed") != 0
    # In an exported table, such a column is known by the two that were written beside it.
    stem, _bar, end = name.rpartition("_")
    return end == "filled" and {f"{stem}_source", f"{stem}_confidence"} <= {*corpus.columns}


def _classifier_caution(corpus: Corpus, name: str) -> str:
    sentences = [_("“{name}” comes from a classifier's guesses, and p ignores their errors.")]
    scores = corpus.added[name].settings.get("scores", {}) if name in corpus.added else {}
    if not scores:
        sentences.append(_("Its accuracy is not known here."))
    elif scores["interval"][0] > scores["majority"]:
        sentences.append(_("Its accuracy was {accuracy:.0%}."))
    else:
        sentences.append(
            _(
                "Its accuracy was {accuracy:.0%}, not clearly better than always giving the "
                "commonest label ({majority:.0%})."
            )
        )
    return " ".join(sentences).format(name=name, **scores)
