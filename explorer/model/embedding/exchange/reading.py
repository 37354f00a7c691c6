"""Reading word vectors from other programs' files. The content decides the format."""

from dataclasses import dataclass, replace
from pathlib import Path, PurePath

import regex
from rapidfuzz.distance import Prefix

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.progress import Work
from explorer.model.base.settings import Option, Settings, setting
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.exchange.formats import MATRICES, Opening, VectorFormat
from explorer.model.embedding.exchange.matrices import read_matrix
from explorer.model.embedding.exchange.rows import no_vectors
from explorer.model.embedding.exchange.word2vec import read_binary, read_text
from explorer.model.text.readers.archives import Member, members_of
from explorer.model.text.settings import CorpusSettings

_MOST_MEMBERS = 20
_ZIPPED_DOCUMENTS = (".docx", ".xlsx", ".xlsm", ".odt", ".epub")
_WORD_LIST_NAME = regex.compile(
    r"(?i)(?:meta|label|vocab|word|token).*\.(?:tsv|txt|csv|json|npy)|\.vocab"
)
_REFUSALS = {
    VectorFormat.HTML: N_(
        "{path} is a web page (HTML), probably from a download that went wrong. "
        "Download the vector file itself."
    ),
    VectorFormat.PICKLE: N_(
        "{path} is a Python pickle, such as gensim's or torch's own files. Opening one can run "
        "code, so Wordscope never does. Export it with save_word2vec_format, and bring that."
    ),
    VectorFormat.SPARSE: N_(
        "The rows of {path} are sparse, written as index:value. "
        "Bring the dense vectors, which have every number written out."
    ),
    VectorFormat.NUMPY_WORDS: N_(
        "{path} holds words or a pickle, which Wordscope never opens, and no numbers. "
        "Open a matrix, together with its words."
    ),
    VectorFormat.FASTTEXT: N_(
        "{path} is a native fastText model. Bring the .vec file that goes with it."
    ),
}


@dataclass(frozen=True, kw_only=True)
class VectorFileSettings(Settings):
    first: int | None = setting(
        None,
        Option(
            int,
            N_("First words only"),
            N_("Read only so many words. Published files start with the most frequent."),
            limits=(1, 2_000_000_000),
        ),
    )
    encoding: str | None = setting(None, CorpusSettings.options()["encoding"])


def read_vectors(path: Path, words: Path | None, settings: VectorFileSettings) -> Work[Embedding]:
    """Return the vectors in a file. A matrix and its word list may be given in either order."""
    file = _on_disk(path)
    listed = _on_disk(words) if words else None
    notes = []
    if listed and Opening(file).format not in MATRICES and Opening(listed).format in MATRICES:
        file, listed = listed, file
    beside = [_on_disk(sibling) for sibling in file.path.parent.glob("*")]
    if Opening(file).format is VectorFormat.ARCHIVE:
        beside = members_of(file)
        file, *others = _vectors_among(beside, file)
        if others:
            message = _(
                "Of several vector files, {name} was read. Unpack the archive for the others."
            )
            notes.append(message.format(name=file.name))
    opening = Opening(file, settings.encoding)
    if opening.format in _REFUSALS:
        raise WordscopeError(_(_REFUSALS[opening.format]).format(path=file.path))
    if listed and opening.format not in MATRICES:
        message = _("{name} has words of its own, so {words} was not used.")
        notes.append(message.format(name=file.name, words=listed.name))
    if opening.format is VectorFormat.SHEET:
        model = yield from read_matrix(file, opening, None, settings.first, settings.encoding)
    elif opening.format in MATRICES:
        listed = listed or _word_list_for(file, beside)
        if listed is None and opening.format is VectorFormat.BYTES:
            advice = _("If it is a Projector tensor, open it together with its metadata (--words).")
            raise WordscopeError(f"{no_vectors(file.path)} {advice}")
        model = yield from read_matrix(file, opening, listed, settings.first, settings.encoding)
    elif opening.format in (VectorFormat.TEXT, VectorFormat.BINARY):
        read = read_text if opening.format is VectorFormat.TEXT else read_binary
        model = yield from read(file, opening, settings.first)
    else:
        raise no_vectors(file.path)
    return replace(model, notes=[*notes, *model.notes])


def vector_format(path: Path) -> VectorFormat | None:
    """Return the file's vector format, or None if it is more likely text to learn from."""
    file = _on_disk(path)
    opening = Opening(file)
    if opening.format is VectorFormat.ARCHIVE and file.suffix not in _ZIPPED_DOCUMENTS:
        members = members_of(file, _MOST_MEMBERS + 1)
        found = len(members) <= _MOST_MEMBERS and any(
            _holds_vectors(member, Opening(member)) for member in members
        )
        return VectorFormat.ARCHIVE if found else None
    return opening.format if _holds_vectors(file, opening) else None


def _holds_vectors(file: Member, opening: Opening) -> bool:
    is_named_so = file.suffix in (".vec", ".bin", ".bytes", ".glove")
    return (
        opening.is_surely_vectors
        or is_named_so
        or opening.format in (VectorFormat.TABLE, VectorFormat.NUMPY)
    )


def _vectors_among(members: list[Member], archive: Member) -> list[Member]:
    opened = [
        (member, Opening(member))
        for member in sorted(members, key=lambda member: member.name)[:_MOST_MEMBERS]
    ]
    found = [member for member, opening in opened if _holds_vectors(member, opening)]
    found = found or [
        member for member, opening in opened if opening.format is not VectorFormat.PROSE
    ]
    if not found:
        raise no_vectors(archive.path)
    return sorted(
        found,
        key=lambda member: bool(_WORD_LIST_NAME.search(member.name) and member.suffix == ".tsv"),
    )


def word_list_beside(path: Path) -> Path | None:
    """Return the file that a bare matrix would take its words from."""
    file = _on_disk(path)
    found = Opening(file).format
    if found not in MATRICES or found is VectorFormat.SHEET:
        return None
    listed = _word_list_for(file, [_on_disk(sibling) for sibling in path.parent.glob("*")])
    return listed.path if listed else None


def _word_list_for(file: Member, beside: list[Member]) -> Member | None:
    """Return the file in `beside` that is most likely to hold the matrix's words, if any.

    Among the files named like a word list, it shares the longest prefix with the matrix's name.
    Of two such, vocab.txt comes before novel_vocab.txt, which is named for another matrix.
    """
    stem = file.name.partition(".")[0]
    others = [other for other in beside if other.name != file.name]
    named = [
        other
        for other in others
        if _WORD_LIST_NAME.search(other.name) or other.name == f"{stem}.txt"
    ]
    named = [other for other in named if Opening(other).format is not VectorFormat.NUMPY]

    def fit(other: Member) -> tuple[int, bool]:
        is_plain = _WORD_LIST_NAME.match(PurePath(other.name).name) is not None
        return Prefix.similarity(other.name, file.name), is_plain

    best = max(map(fit, named), default=None)
    named = [other for other in named if fit(other) == best]
    if len(named) > 1:
        message = _(
            "Several files could hold the words of {name}: {lists}. "
            "Open it together with the right one (--words)."
        )
        lists = ", ".join(sorted(other.name for other in named)[:_MOST_MEMBERS])
        raise WordscopeError(message.format(name=file.name, lists=lists))
    return named[0] if named else None


def _on_disk(path: Path) -> Member:
    return Member(path, path.name, 0)
