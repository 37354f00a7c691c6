"""What the map says of itself."""

from explorer.model.base.language import _
from explorer.model.maps.manifold import TITLES
from explorer.model.maps.occurrences import MOST_OCCURRENCES
from explorer.model.maps.projection import LAID_OUT, WordMap
from explorer.ui.panels.map.subject import Subject


def caption_of(subject: Subject, shown: WordMap, kept: float | None, asked: str) -> str:
    """`kept` is the share of true neighbours, once known, and `asked` is the chosen method."""
    count = len(shown.rows)
    if (documents := subject.documents) and documents.spans is not None:
        parts = [_("{count:,} occurrences.").format(count=count)]
        if count == MOST_OCCURRENCES:
            parts.append(_("They are taken evenly from all that there are."))
    elif documents:
        of = _("{shown:,} of {total:,} documents.")
        parts = [of.format(shown=count, total=documents.corpus.documents)]
    else:
        parts = [
            _("Each dot is a word: {shown:,} of {total:,}.").format(
                shown=count, total=len(shown.vectors)
            )
        ]
    if asked in TITLES and (own := shown.settings.method) not in (asked, "axes"):
        meanwhile = _("This is {shown}, until {method} is ready.")
        parts.insert(0, meanwhile.format(shown=TITLES.get(own, "PCA"), method=TITLES[asked]))
    if shown.settings.method == "tsne" and count > (most := LAID_OUT[shown.settings.dims]):
        parts.append(
            _("After the first {count:,}, each is placed by its neighbours.").format(count=most)
        )
    if kept is not None:
        keeps = _("The map keeps {share:.0%} of their ten nearest neighbours.")
        parts.append(keeps.format(share=kept))
    if subject.group:
        parts.append(_("Selected: {count:,}.").format(count=len(subject.group)))
    if (answer := subject.answer) and answer.analogy and answer.ranking and shown.plane:
        parts.append(_("An arrow is the step from word to word, and the ring is where it lands."))
    return " ".join(parts)
