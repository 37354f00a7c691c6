"""How an item of a project was made, in words and as a command."""

import shlex
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from explorer import __version__
from explorer.model.base.language import _
from explorer.model.base.settings import Option, flag
from explorer.model.catalogue import KINDS
from explorer.model.embedding.embedding import Embedding
from explorer.model.networks.network import Network
from explorer.model.project.entries import Entry
from explorer.model.project.project import Project
from explorer.model.text.corpus import Corpus
from explorer.model.text.settings import CorpusSettings
from explorer.model.training.record import TrainingRecord


def details(entry: Entry, item: Any) -> str:
    rows: list[tuple[str, object]] = [(_("File"), f"{entry.id}.safetensors")]
    if record := getattr(item, "record", None):
        rows += [(_("Method"), _(KINDS[item.kind].title)), (_("Version"), record.version)]
        rows += [(_("Corpus"), record.corpus_name), ("SHA-256", record.corpus_hash)]
        rows += [(_("Credit"), record.credit), *_settings_rows(item.kind, record)]
        rows += [(_("Stopped at"), f"{record.completed:.0%}" if record.completed < 1 else None)]
        rows += [(_("Trained on"), record.placement.get("name"))]
        rows += [(_("Why there"), record.placement.get("reason"))]
    elif text_hash := getattr(item, "text_hash", None):
        rows += [("SHA-256", text_hash), (_("Skipped"), ", ".join(item.skipped[:200]))]
    facts = [
        f"{name}: {value}" for name, value in rows if value not in (None, "") and value is not False
    ]
    notes = [*getattr(item, "notes", ()), *getattr(record, "notes", ())]
    blocks = (entry.name, methods_paragraph(item), "\n".join(facts), "\n".join(notes))
    return "\n\n".join(filter(None, blocks))


def methods_paragraph(item: Any) -> str:
    """All that it takes to repeat it, given the text."""
    if isinstance(item, Corpus):
        settings = replace(item.settings, document=item.document_unit, text_column=item.text_column)
        settings = replace(settings, min_count=item.vocabulary.min_count)
        size = _("That gives {documents:,} documents, {tokens:,} tokens and {words:,} words.")
        vocabulary = item.vocabulary
        size = size.format(
            documents=item.documents, tokens=vocabulary.tokens, words=vocabulary.size
        )
        return f"{_reading(item.name, item.text_hash, __version__, settings)} {size}"
    record = getattr(item, "record", None)
    if record is None:
        return ""
    reading = None
    if isinstance(item, Network):  # which keeps punctuation, and by default every word
        reading = item.source.reading
        reading = replace(reading, keep_punctuation=True, min_count=reading.min_count or 1)
    if isinstance(item, Embedding) and (origin := item.lexicon.origin):
        reading = replace(origin.settings, min_count=origin.min_count)
    trained = training_sentence(item.kind, record.settings)
    if record.completed < 1:
        trained += " " + _("It was stopped at {part:.0%}.").format(part=record.completed)
    if not (reading and record.corpus_hash):
        return f"Wordscope {record.version}: {trained}"
    return f"{_reading(record.corpus_name, record.corpus_hash, record.version, reading)} {trained}"


def training_sentence(kind: str, settings: Mapping[str, Any]) -> str:
    listed = _listed(KINDS[kind].settings_type.options(), settings)
    return _("{method} was trained ({settings}).").format(
        method=_(KINDS[kind].title), settings=listed
    )


def _reading(name: str, text_hash: str, version: str, settings: CorpusSettings) -> str:
    sentence = _(
        "The corpus “{name}” (SHA-256 {hash}) was read by Wordscope {version} ({settings})."
    )
    listed = _listed(
        settings.options(), {**settings.to_json(), "document": settings.document or _("Automatic")}
    )
    sentence = sentence.format(name=name, hash=text_hash, version=version, settings=listed)
    if settings.tokenizer == "auto":
        sentence += " " + _("Any Chinese was segmented by rjieba.")
    return sentence


def _listed(options: Mapping[str, Option], values: Mapping[str, Any]) -> str:
    def shown(option: Option, value: Any) -> str:
        if option.kind is bool:
            return _("yes") if value else _("no")
        if option.kind is tuple:
            return ", ".join(f"“{each}”" for each in value) or _("none")
        choice = option.choices.get(str(value))
        plain = f"“{value}”" if option.kind is str and not option.choices else str(value)
        return _(choice) if choice else plain

    given = ((options[name], value) for name, value in values.items() if value is not None)
    return "; ".join(f"{_(option.label)}: {shown(option, value)}" for option, value in given)


def _settings_rows(kind: str, record: TrainingRecord) -> list[tuple[str, object]]:
    options = KINDS[kind].settings_type.options()
    rows: list[tuple[str, object]] = [] if "device" in options else [(_("Device"), "cpu")]
    for name, value in record.settings.items():
        was_chosen = value is not None and record.asked.get(name) in (None, "auto")
        choice = options[name].choices.get(str(value))
        named = _(choice) if choice else value
        shown = _("{value} (automatic)").format(value=named) if was_chosen else named
        rows.append((_(options[name].label), shown))
    return rows


def command_again(project: Project, entry: Entry, model: Any) -> str:
    """CORPUS stands in for a corpus that the project does not have."""
    corpus, vectors = (project.entry(each) for each in (entry.corpus, entry.vectors))
    stand_in = "CORPUS" if model.record.corpus_hash else None
    text = project.path(corpus.id) if corpus else stand_in
    start = project.path(vectors.id) if vectors else None
    return command_for(model.kind, model.record.asked, text, start)


def command_for(
    kind: str, asked: Mapping[str, Any], corpus: Path | str | None, vectors: Path | None = None
) -> str:
    """What was left automatic stays so, for the computer that runs it to decide.

    A corpus's file in a project holds its options too, so the command needs none of those.
    """
    words = ["wordscope", "train", kind, *([str(corpus)] if corpus else [])]
    for name, value in asked.items():
        if value != getattr(KINDS[kind].settings_type, name):
            words += [flag(name)] if value is True else [flag(name), str(value)]
    words += [*(["--vectors", str(vectors)] if vectors else []), "-o", f"{kind}.safetensors"]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
