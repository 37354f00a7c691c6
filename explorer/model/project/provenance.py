"""How a thing in a project was made, in words and as a command."""

from typing import Any

from explorer.model.project.entries import Entry
from explorer.model.project.project import Project
from explorer.model.trainers import KINDS, command_for
from explorer.model.translation import _


def details(entry: Entry, thing: Any) -> str:
    rows: list[tuple[str, object]] = [(_("File"), f"{entry.id}.safetensors")]
    if record := getattr(thing, "record", None):
        options = KINDS[thing.kind].settings.options()
        rows += [(_("Method"), _(KINDS[thing.kind].title)), (_("Version"), record.version)]
        rows += [(_("Corpus"), record.corpus_name), ("SHA-256", record.corpus_hash)]
        rows += [(_("Credit"), record.credit)]
        rows += [] if "device" in options else [(_("Device"), "cpu")]
        rows += [(_(options[name].label), value) for name, value in record.settings.items()]
    elif text_hash := getattr(thing, "text_hash", None):
        rows += [("SHA-256", text_hash), (_("Skipped"), ", ".join(thing.skipped[:200]))]
    facts = [
        f"{name}: {value}" for name, value in rows if value not in (None, "") and value is not False
    ]
    notes = [*getattr(thing, "notes", ()), *getattr(record, "notes", ())]
    return "\n".join([entry.name, "", *facts, "", *notes]).strip()


def command_again(project: Project, entry: Entry, model: Any) -> str:
    """CORPUS stands in for a corpus that the project does not have."""
    corpus, vectors = (project.entry(each) for each in (entry.corpus, entry.vectors))
    text = project.path(corpus.id) if corpus else "CORPUS" if model.record.corpus_hash else None
    start = project.path(vectors.id) if vectors else None
    return command_for(model.kind, model.record.settings, text, start)
