"""Choosing text, and how it is cut into documents and words."""

from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _, ngettext
from explorer.model.project.entries import CORPUS
from explorer.model.text.columns import Offer, column_title, offers, stated_types_of
from explorer.model.text.corpus import Corpus
from explorer.model.text.list_matches import list_matches
from explorer.model.text.readers.preview import Preview, preview
from explorer.model.text.samples.bundled import SAMPLES
from explorer.model.text.settings import CorpusSettings
from explorer.model.text.sources import Source
from explorer.model.write_up import column_sentences
from explorer.ui.panel import Pages, Panel
from explorer.ui.panels.corpus.column_types import ColumnTypes
from explorer.ui.panels.corpus.suggestions import SuggestionsTab
from explorer.ui.state.waiting import Debounce
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import (
    STRETCH,
    ElidedLabel,
    Offstage,
    boxed,
    button,
    column,
    label,
    row,
    scrolled,
)
from explorer.ui.widgets.forms.dialogs import confirm, show_details
from explorer.ui.widgets.forms.fold import Fold
from explorer.ui.widgets.forms.setting_fields import Conditions
from explorer.ui.widgets.forms.settings_form import SettingsForm
from explorer.ui.widgets.notice import Notice
from explorer.ui.widgets.text.token_view import TokenView

_SKIPPED_NAMES_SHOWN = 8


class CorpusPanel(Panel):
    pages: Pages

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("corpus", _("Corpus"), workspace, parent)
        self._source: Source | None = None  # the open corpus, or text that has yet to become one
        self._settings = CorpusSettings()  # the last valid state of the form
        self._has_new_columns = False  # its buttons wait until it is in view
        self.title = ElidedLabel("title")
        self.form = SettingsForm(CorpusSettings, columns=5)
        where = self.form.fields["where"]
        assert isinstance(where, Conditions)
        where.editor.offers = self._offers
        self.option_problem = Notice()
        self.preview = TokenView(_("Preview"))
        self.report = Notice()  # what reading guessed, replaced or left out
        self.column_types = ColumnTypes()
        self.preview_note = ElidedLabel("muted")
        tip = _("Read the whole text again with these options.")
        self.apply_button = button(_("Apply options"), self._apply, tip=tip)
        self.train_button = button(
            _("Train word vectors"), partial(self.wants.emit, "train_vectors"), "primary"
        )
        self.suggestions = SuggestionsTab(workspace, self.form.fields["dictionary"])
        found = scrolled(boxed(column(self.report, self.preview, grow=self.preview)))
        page = boxed(column(self.preview_note, self.column_types, found, grow=found), top=6)
        page.setObjectName("preview")
        self.suggestions.setObjectName("suggestions")
        self.pages = Pages(page, self.suggestions)
        self.options = Fold(_("How it is cut into documents and words"), self.form)
        self.keep(tab=self.pages, options=self.form)
        self.sample_buttons = self._sample_buttons()
        self.set_body(
            column(
                row(
                    self.title, Offstage(row(self.apply_button, self.train_button)), grow=self.title
                ),
                Offstage(self.options),
                self.option_problem,
                self.pages,
                grow=self.pages,
            ),
            _(
                "Drop a text file or a folder anywhere on this window.\n"
                "English, Chinese and mixed text all work as they are."
            ),
            boxed(
                row(
                    button(_("Open a file…"), partial(self.wants.emit, "open"), "primary"),
                    button(_("Open a folder…"), partial(self.wants.emit, "open_folder")),
                    button(_("Type or paste…"), partial(self.wants.emit, "type_text")),
                ),
                top=8,
            ),
            boxed(
                row(label(_("Or try a sample:"), "muted"), *self.sample_buttons.values(), STRETCH),
                top=14,
            ),
        )
        self._typing = Debounce(self, self.invalidate)
        self.form.changed.connect(self._options_changed)
        self.column_types.chosen.connect(self._set_type)
        self.column_types.removed.connect(self._remove_column)
        self.column_types.explained.connect(self._explain_column)
        self.form.failed.connect(self.option_problem.say)
        workspace.source_chosen.connect(self._show_source)
        workspace.corpus_changed.connect(self._show_corpus)
        workspace.columns_changed.connect(self._follow_the_columns)
        workspace.jobs.changed.connect(self._enable_buttons)

    @property
    def offered(self) -> list[str]:
        return self.views if self.workspace.corpus else self.views[:1]

    def refresh(self) -> None:
        source = self._source_to_read()
        settings = self._settings
        self.set_empty(source is None)
        if self._has_new_columns:
            self._show_types()
        if source:
            work = partial(_preview_with_report, source, settings)
            self.lane.ask(work, self._show_preview, self._no_preview)

    def _offers(self) -> dict[str, Offer]:
        corpus = self.workspace.corpus
        return offers(corpus, with_filtered_out=True) if corpus and corpus is self._source else {}

    def _sample_buttons(self) -> dict[str, QPushButton]:
        return {
            key: button(
                sample.name,
                partial(self.wants.emit, f"sample_{key}"),
                "chip",
                _(sample.description),
            )
            for key, sample in SAMPLES.items()
        }

    def _show_source(self, source: Source | None, settings: CorpusSettings) -> None:
        entry = self.workspace.entry(CORPUS)
        name = entry.name if entry and source is self.workspace.corpus else source and source.name
        if not isinstance(source, Corpus):  # a new text opens on its contents
            self.pages.setCurrentIndex(0)
        self._source = source
        self.form.set_value(settings)
        self.form.offer_columns(source.columns if isinstance(source, Corpus) else [])
        self.title.setText(name or "")
        self.preview.show_documents([])
        self.report.dismiss()
        self._show_types()
        self.invalidate()
        self._enable_buttons()

    def _show_corpus(self) -> None:
        corpus = self.workspace.corpus
        self._show_source(corpus, corpus.settings if corpus else CorpusSettings())

    def _follow_the_columns(self) -> None:
        source, corpus = self._source, self.workspace.corpus
        if corpus and isinstance(source, Corpus) and source.as_read is corpus.as_read:
            self._source = corpus
            self._has_new_columns = True
            self.invalidate()

    def _explain_column(self, name: str) -> None:
        if corpus := self.workspace.corpus:
            methods = column_sentences(corpus, [name])
            show_details(self, methods, methods)

    def _remove_column(self, name: str) -> None:
        question = _("Remove the column “{name}” for good?").format(name=name)
        if confirm(self, question, _("Remove")):
            self.workspace.remove_column(name)

    def _show_types(self) -> None:
        corpus = self._source
        self._has_new_columns = False
        if isinstance(corpus, Corpus) and corpus is self.workspace.corpus:
            names = {*corpus.columns, *corpus.added}
            listed = {name: offer for name, offer in self._offers().items() if name in names}
            self.column_types.show_columns(listed, stated_types_of(corpus), corpus.added)
        else:
            self.column_types.show_columns({}, {})

    def _set_type(self, name: str, kind: str | None) -> None:
        """Set a column's type and apply it at once, with any other changed option."""
        if isinstance(self._source, Corpus):
            stated = stated_types_of(self._source) | {name: kind}
            text = "; ".join(f"{column}={chosen}" for column, chosen in stated.items() if chosen)
            self.form.fields["column_type"].set_value(text or None)
            if self.apply_button.isEnabled():
                self._apply()

    def _options_changed(self) -> None:
        self.notice.dismiss()
        try:
            self._settings = self.form.value()
        except WordscopeError as error:
            self.option_problem.say(error)
        else:
            self.option_problem.dismiss()
            self._typing.start()
        self._enable_buttons()

    def _source_to_read(self) -> Source | None:
        """Return the corpus itself, or its original files if the options need them again."""
        source = self._source
        if isinstance(source, Corpus) and source.needs_its_files(self._settings):
            return self.workspace.sources.get(source.text_hash, source)
        return source

    def _apply(self) -> None:
        workspace = self.workspace
        if source := self._source_to_read():
            corpus = workspace.corpus
            is_same_text = (
                self._source is corpus
                and corpus is not None
                and (source is corpus or self._settings.text_column in (None, corpus.text_column))
            )
            workspace.read(
                source, self._settings, workspace.entry(CORPUS) if is_same_text else None
            )

    def _enable_buttons(self) -> None:
        workspace = self.workspace
        corpus = self.workspace.corpus
        is_current = corpus is not None and self._source is corpus
        is_applied = corpus is not None and is_current and corpus.settings == self._settings
        is_idle = workspace.jobs.current is None
        self.apply_button.setEnabled(not is_applied and not self.option_problem.text() and is_idle)
        self.apply_button.setVisible(not is_applied)
        self.train_button.setVisible(is_applied)

    def _show_preview(self, found: Preview) -> None:
        documents = found.documents
        self.preview.show_documents(
            [
                [
                    *(
                        (f"{column_title(name)}: {value[:24]}", False)
                        for name, value in list(document.metadata.items())[:3]
                    ),
                    *document.tokens,
                    *([("…", False)] if document.continues else []),
                ]
                for document in documents
            ],
            [document.label for document in documents],
        )
        encodings = ", ".join(dict.fromkeys(document.encoding for document in documents))
        note = _("The first documents, read as {encoding}. Grey tokens are left out.")
        if found.text_column:
            note = _("The first rows, read as {encoding}. The text is in the column “{column}”.")
        self.preview_note.setText(
            note.format(encoding=encodings, column=found.text_column) if documents else ""
        )
        self.report.caution("\n".join(found.notes))
        if documents:
            self.form.offer_columns([*filter(None, [found.text_column]), *found.columns])

    def _no_preview(self, error: WordscopeError) -> None:
        self._show_preview(Preview([], None, [], []))
        self.notice.say(error)
        self.options.unfold()  # the remedy is among the options


def _preview_with_report(source: Source, settings: CorpusSettings) -> Preview:
    found = preview(source, settings)
    if isinstance(source, Corpus):
        found.notes.extend([_skipped_message(source.skipped)] if source.skipped else [])
        if source.empty_rows:
            message = _("Rows left out for having no text: {count:,}.")
            found.notes.append(message.format(count=source.empty_rows))
        cautions = (
            offer.column.caution for offer in offers(source, with_filtered_out=True).values()
        )
        found.notes.extend(filter(None, cautions))
        found.notes.extend(list_matches(source) if settings == source.settings else [])
    return found


def _skipped_message(names: list[str]) -> str:
    shown = ", ".join(names[:_SKIPPED_NAMES_SHOWN]) + (" …" if names[_SKIPPED_NAMES_SHOWN:] else "")
    return ngettext(
        "One file was skipped, as it is not text: {names}",
        "{count:,} files were skipped, as they are not text: {names}",
        len(names),
    ).format(count=len(names), names=shown)
