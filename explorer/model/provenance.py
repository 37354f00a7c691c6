"""How an item of a project was made, in words and as a command."""

import shlex
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from explorer.model.base.language import _
from explorer.model.base.settings import flag
from explorer.model.catalogue import KINDS
from explorer.model.project.entries import Entry
from explorer.model.project.project import Project
from explorer.model.text.corpus import Corpus
from explorer.model.training.record import TrainingRecord
from explorer.model.write_up import column_sentences, methods_paragraph


def details(entry: Entry, item: Any) -> str:
    rows: list[tuple[str, object]] = [(_("File"), f"{entry.id}.safetensors")]
    record = getattr(item, "record", None)
    if folder := getattr(item, "folder", None):
        rows += [(_("Folder"), folder)]
    elif record and item.kind in KINDS:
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
    added = column_sentences(item, item.added) if isinstance(item, Corpus) else ""
    blocks = (entry.name, methods_paragraph(item), added, "\n".join(facts), "\n".join(notes))
    return "\n\n".join(filter(None, blocks))


def _settings_rows(kind: str, record: TrainingRecord) -> list[tuple[str, object]]:
    own = KINDS[kind].settings_type
    options = own.options()
    rows: list[tuple[str, object]] = [] if "device" in options else [(_("Device"), "cpu")]
    for name, value in own.in_force(record.settings).items():
        was_chosen = value is not None and record.asked.get(name) in (None, "auto")
        choice = options[name].choices.get(str(value))
        named = _(choice) if choice else value
        shown = _("{value} (automatic)").format(value=named) if was_chosen else named
        rows.append((_(options[name].label), shown))
    return rows


def command_again(project: Project, entry: Entry, model: Any) -> str:
    """Return the command that trains the model again.

    CORPUS stands in for a corpus that the project does not have.
    """
    corpus, vectors = (project.entry(entry_id) for entry_id in (entry.corpus, entry.vectors))
    stand_in = "CORPUS" if model.record.corpus_hash else None
    text = project.path(corpus.id) if corpus else stand_in
    start = project.path(vectors.id) if vectors else None
    return command_for(model.kind, model.record.asked, text, start)


def why_not_the_same(project: Project, entry: Entry, model: Any) -> str:
    """Return why `command_again` would not learn from the labels that the model did, or ""."""
    learnt = getattr(model.record, "added_labels", None)
    if not (learnt and (corpus := project.entry(entry.corpus))):
        return ""
    now = project.columns.of(corpus).get(model.label_column)
    if now and now.checksum == learnt["checksum"] and project.columns.is_saved(corpus):
        return ""
    message = _("But the project no longer holds the column “{column}” as it was for this model.")
    return message.format(column=model.label_column)


def command_for(
    kind: str, asked: Mapping[str, Any], corpus: Path | str | None, vectors: Path | None = None
) -> str:
    """Return the `wordscope train` command for these settings.

    What was left automatic stays so, for the computer that runs it to decide. A corpus's file in a
    project holds its options too, so the command needs none of those.
    """
    words = ["wordscope", "train", kind, *([str(corpus)] if corpus else [])]
    for name, value in KINDS[kind].settings_type.in_force(asked).items():
        if value != getattr(KINDS[kind].settings_type, name):
            words += [flag(name)] if value is True else [flag(name), str(value)]
    words += [*(["--vectors", str(vectors)] if vectors else []), "-o", f"{kind}.safetensors"]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
