"""A view of one analysis: its controls edit the settings, and its widgets show the result."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QCheckBox, QComboBox, QSpinBox, QWidget

from explorer.model.analyses.analysis import Analysis
from explorer.model.analyses.inputs import Inputs, NothingToAnalyseError
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, run
from explorer.model.results.figures import FigureData
from explorer.model.results.result import Result
from explorer.model.results.table import Table
from explorer.ui.state.view import View
from explorer.ui.state.waiting import Debounce
from explorer.ui.widgets.basics import choice, label, number_box, switch
from explorer.ui.widgets.forms.controls import Control, edit_signals, offer, set_value, value_of
from explorer.ui.widgets.forms.settings_form import SettingsForm
from explorer.ui.widgets.table import TableView

A = TypeVar("A", bound=Analysis)

_TYPING_MILLISECONDS = 400


class AnalysisView(View, Generic[A]):
    """A view whose state is `settings`. A control only shows one value, and reports edits."""

    # An analysis that only looks values up needs no worker, so several views change in one frame.
    is_instant = False

    def _start_with(self, settings: A) -> None:
        self.settings = settings
        self.result: Result | None = None
        self.widgets: dict[str, Any] = {}  # by the names of the parts that they show
        self.advice = label(role="muted", wrap=True)  # says what input is missing; optional
        self.destroyed.connect(self.advice.deleteLater)  # unless it is laid out, it has no parent
        self._optional: set[str] = set()
        self._controls: dict[str, Control] = {}
        self._displayed: dict[str, Any] = {}  # what each control held when it was last in step
        self._is_writing = False
        self._answered = settings  # the settings that produced `result`
        self._subject = ""
        self._watch_inputs()

    def _watch_inputs(self) -> None:
        for signal in self.workspace.signals_for(self.settings.uses):
            signal.connect(self._on_inputs_changed)

    def bind(self, **controls: Control) -> None:
        """Tie each control, or list of controls, to the setting of that name."""
        self._controls |= controls
        for name, control in controls.items():
            self._displayed[name] = _read(control)
            if isinstance(control, SettingsForm):
                typing = Debounce(self, self._on_edit, _TYPING_MILLISECONDS)
                control.changed.connect(typing.start)
            for signal in edit_signals(control):
                signal.connect(self._on_edit)
        self._write_controls()

    def choice_for(self, name: str) -> QComboBox:
        """Return a bound combo box, with the setting's choices or else those of each result."""
        option = self.settings.options()[name]
        box = choice(_(option.label), {value: _(text) for value, text in option.choices.items()})
        self.bind(**{name: box})
        return box

    def switch_for(self, name: str) -> QCheckBox:
        option = self.settings.options()[name]
        box = switch(_(option.label), tip=option.help and _(option.help))
        self.bind(**{name: box})
        return box

    def number_box_for(self, name: str) -> QSpinBox:
        option = self.settings.options()[name]
        low, high = map(int, option.limits or (0, 0))
        box = number_box(_(option.label), low, high)
        self.bind(**{name: box})
        return box

    def display(self, **widgets: QWidget) -> None:
        """Give each part of the result a widget, which has a method `show_part`."""
        self.widgets |= widgets

    def display_if_present(self, **widgets: QWidget) -> None:
        """Do as `display` does, with widgets that are hidden while the result lacks their part."""
        self.display(**widgets)
        self._optional |= widgets.keys()
        for widget in widgets.values():
            widget.hide()

    def select_words_from(self, table: TableView) -> None:
        """Let a click on a row select the word in its first column."""
        table.picked.connect(lambda at: self.selection.pick_word(table.columns[0].values[at]))

    def edit(self, **values: Any) -> None:
        """Change some settings, as a person does."""
        self.use_settings(self.settings.edited(**values))

    def use_settings(self, settings: A) -> None:
        if settings != self.settings:
            self.lane.forget()  # a hidden view asks nothing new, and would keep the old answer
        self.settings = settings
        self._write_controls()
        self.invalidate()

    def get_state(self) -> dict[str, Any]:
        """Return the settings, with automatic ones resolved so that a saved view names them."""
        return self.settings.to_json() | (self._chosen if self._is_current else {})

    def set_state(self, state: Mapping[str, Any]) -> None:
        self.use_settings(type(self.settings)().with_saved(state))

    def inputs(self) -> Inputs | None:
        """Return what the analysis is given, or None while some of it is on its way."""
        return self.workspace.inputs(self.settings.uses)

    def refresh(self) -> None:
        inputs = self.inputs()
        if inputs and self.is_instant:
            try:
                self._on_result(run(self.settings.run(inputs)))
            except WordscopeError as error:
                self._on_error(error)
        elif inputs:
            work = partial(self.settings.run, inputs)
            self.lane.ask(work, self._on_result, self._on_error, self.show_progress)

    def clear(self) -> None:
        """Drop the result, and any question that is open."""
        self.lane.forget()
        self._on_error(None)

    def show_progress(self, progress: Progress) -> None:
        """Do nothing. A view may override this to show the progress of slow work."""

    def show_chosen(self, chosen: Mapping[str, Any]) -> None:
        """Fill in the controls of automatic settings ahead of the result, sparing any typing."""
        self._is_writing = True
        for name, value in chosen.items():
            if _read(control := self._controls[name]) == self._displayed[name] != value:
                set_value(control, value)
                self._displayed[name] = _read(control)
        self._is_writing = False

    def show_result(self, result: Result | None) -> None:
        """Put each part into its widget, or with None empty them all. A view may extend this."""
        for name, widget in self.widgets.items():
            part = result.parts.get(name) if result else None
            widget.show_part(part)
            if name in self._optional:
                widget.setVisible(part is not None)
            if isinstance(part, Table | FigureData) and part.title:
                widget.setAccessibleName(part.title)
            if result and isinstance(part, FigureData):
                widget.source = part.source or result.source
                widget.detail = part.detail

    @property
    def _is_current(self) -> bool:
        return self.settings == self._answered

    @property
    def _chosen(self) -> dict[str, Any]:
        """The values that the result chose for settings that have not changed since."""
        chosen = self.result.chosen if self.result else {}
        before, now = vars(self._answered), vars(self.settings)
        return {name: value for name, value in chosen.items() if before[name] == now[name]}

    def _on_result(self, result: Result) -> None:
        self.result = result
        self._answered = self.settings
        self._advise("")
        if problem := result.parts.get("problem"):
            self.notice.say(problem)
        else:
            self.notice.caution(" ".join(filter(None, result.cautions)))
        self._write_controls(spared=self._half_typed())
        self.show_result(result)

    def _on_error(self, error: WordscopeError | None) -> None:
        self.result = None
        is_waiting = isinstance(error, NothingToAnalyseError)
        self._advise(str(error) if is_waiting else "")
        self.notice.say(None if is_waiting else error)
        self.show_result(None)

    def _advise(self, text: str) -> None:
        self.advice.setText(text)
        if self.advice.parent():
            self.advice.setVisible(bool(text))

    @Slot()
    def _on_inputs_changed(self) -> None:
        """Run the analysis again. Clear the result first if it is hidden or of another item."""
        subject = self.workspace.name_of(next(iter(self.settings.uses), ""))
        if subject != self._subject or not self.is_in_view:
            self._subject = subject
            self.lane.forget()
            if self.result or self.notice.text():
                self._on_error(None)
        self.invalidate()

    def _on_edit(self, *_signalled: object) -> None:
        """Read every control, since text may have been typed in several before Enter."""
        if self._is_writing:
            return
        try:
            now = {name: _read(control) for name, control in self._controls.items()}
            changed = {name: value for name, value in now.items() if value != self._displayed[name]}
            self._displayed = now
            self.edit(**changed)
        except WordscopeError as error:
            self.lane.forget()
            self._on_error(error)

    def _half_typed(self) -> list[str]:
        """Return the automatic settings in whose controls something is typed, but not entered."""
        chosen = self._chosen.keys() & self._controls.keys()
        return [name for name in chosen if _read(self._controls[name]) != self._displayed[name]]

    def _write_controls(self, spared: Sequence[str] = ()) -> None:
        """Write only the controls whose settings have changed, so typing is not disturbed."""
        self._is_writing = True
        options = self.result.options if self.result else {}
        for name, control in self._controls.items():
            value = self._chosen.get(name, getattr(self.settings, name))
            if name in options:
                offer(control, options[name])
            if name in options or (value != self._displayed[name] and name not in spared):
                set_value(control, value)
                self._displayed[name] = _read(control)
        self._is_writing = False


def _read(control: Control) -> Any:
    if isinstance(control, SettingsForm):
        return control.value()
    return tuple(map(_read, control)) if isinstance(control, Sequence) else value_of(control)
