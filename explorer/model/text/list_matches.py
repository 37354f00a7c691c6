"""How many entries of the user's word lists a corpus has."""

from explorer.model.base.language import _
from explorer.model.base.scripts import simplified
from explorer.model.text.corpus import Corpus
from explorer.model.text.tokenizing.tokenizer import Tokenizer
from explorer.model.text.word_lists import merge_group

_NAMED = 5


def list_matches(corpus: Corpus) -> list[str]:
    """Return a line for each word list in use, saying how many of its entries matched.

    It names some entries that did not match, to show how they were read.
    """
    settings = corpus.settings
    lists = {
        "stop_words": settings.stop_words,
        "dictionary": settings.dictionary,
        "merges": [entry for line in settings.merges for entry in merge_group(line)],
    }
    if not any(lists.values()):
        return []
    spelled = Tokenizer(settings).spelled
    present = set(map(simplified, corpus.types))
    lines = []
    for name, entries in lists.items():
        missing = [entry for entry in entries if simplified(spelled(entry)) not in present]
        line = _("{list}: {matched:,} of {entries:,} entries matched.").format(
            list=_(settings.options()[name].label),
            matched=len(entries) - len(missing),
            entries=len(entries),
        )
        named = ", ".join(f"“{entry[:30]}”" for entry in missing[:_NAMED])
        if len(missing) > _NAMED:
            named += " …"
        if missing:
            line += " " + _("Not found: {words}").format(words=named)
        if entries:
            lines.append(line)
    return lines
