"""Choosing a figure's size, font and title, beside a preview."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFontDatabase, QImage, QPixmap
from PySide6.QtWidgets import QDialog, QFormLayout, QLabel, QLineEdit, QWidget

from explorer.model.base.language import _
from explorer.ui.state.jobs import Lane
from explorer.ui.state.waiting import Debounce
from explorer.ui.widgets.basics import (
    STRETCH,
    button,
    choice,
    column,
    label,
    narrow,
    number_box,
    row,
    switch,
)
from explorer.ui.widgets.figure import Drawing
from explorer.ui.widgets.paper import FORMATS, SIDES, SMALLEST_POINTS, Page, Sheet

_PREVIEW = (620, 470)  # pixels
_LARGEST_POINTS = 36


class FigureDialog(QDialog):
    chosen = Signal(object, str)  # the sheet, and the name of a format

    def __init__(self, drawing: Drawing, sheet: Sheet, lane: Lane, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Export the Figure"))
        self._drawing = drawing
        self._usual = sheet
        self._lane = lane
        typing = Debounce(self, self._redraw)
        self.title = QLineEdit(sheet.title)
        self.source = QLineEdit(sheet.source)
        self.across = number_box(_("Width"), *SIDES, typing.start)
        self.down = number_box(_("Height"), *SIDES, typing.start)
        self.automatic = switch(_("Automatic"), typing.start)
        families = dict.fromkeys([sheet.families[0], *QFontDatabase.families()])
        self.family = narrow(
            choice(_("Font"), {family: family for family in families}, typing.start), 16
        )
        self.points = number_box(_("Text size"), SMALLEST_POINTS, _LARGEST_POINTS, typing.start)
        self.shrinks = switch(_("Smaller, if labels would not fit"), typing.start)
        self.shrinks.setChecked(sheet.may_shrink)
        self.format = choice(_("Format"), {name: name for name in FORMATS}, lambda: None)
        self.note = label(role="muted", wrap=True)
        self.preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.preview.setAccessibleName(_("Preview"))
        self.preview.setFixedSize(*_PREVIEW)
        self.save_button = button(_("Save…"), self._choose, "primary")
        self.save_button.setDefault(True)
        for line, name in ((self.title, _("Title")), (self.source, _("Source line"))):
            line.setAccessibleName(name)
            line.setMinimumWidth(260)
            line.setCursorPosition(0)
            line.textChanged.connect(lambda: typing.start())
        for box, unit, value in (
            (self.across, " mm", sheet.width),
            (self.down, " mm", sheet.height or 0),
            (self.points, " pt", round(sheet.points)),
        ):
            box.setSuffix(unit)
            box.setValue(value)
        self.automatic.setChecked(sheet.height is None)
        form = QFormLayout()
        for field in (self.title, self.source, self.across):
            form.addRow(field.accessibleName(), field)
        form.addRow(_("Height"), row(self.down, self.automatic, grow=self.down))
        form.addRow(_("Font"), self.family)
        form.addRow(_("Text size"), self.points)
        form.addRow("", self.shrinks)
        form.addRow(_("Format"), self.format)
        buttons = row(STRETCH, self.save_button, button(_("Cancel"), self.reject))
        layout = row(self.preview, column(form, self.note, STRETCH, buttons))
        layout.setContentsMargins(12, 12, 12, 12)
        layout.setSpacing(12)
        self.setLayout(layout)
        self.finished.connect(typing.stop)
        self.finished.connect(lambda: lane.forget())
        self.finished.connect(self.deleteLater)
        typing.stop()
        self._redraw()

    def sheet(self) -> Sheet:
        return replace(
            self._usual,
            families=tuple(dict.fromkeys([self.family.currentData(), *self._usual.families])),
            title=self.title.text().strip(),
            source=self.source.text().strip(),
            width=self.across.value(),
            height=None if self.automatic.isChecked() else self.down.value(),
            points=self.points.value(),
            may_shrink=self.shrinks.isChecked(),
        )

    def _choose(self) -> None:
        self.accept()
        self.chosen.emit(self.sheet(), self.format.currentData())

    def _redraw(self) -> None:
        drawing = self._drawing
        sheet = self.sheet()
        ratio = self.devicePixelRatioF()
        self.down.setEnabled(sheet.height is not None)

        def work() -> tuple[Page, QImage]:
            page = Page(drawing, sheet)
            dots = min(_PREVIEW[0] / sheet.width, _PREVIEW[1] / page.height) * ratio
            image = page.image(25.4 * dots)
            image.setDevicePixelRatio(ratio)
            return page, image

        self._lane.ask(
            work, lambda found: self._show(*found), lambda error: self.note.setText(str(error))
        )

    def _show(self, page: Page, image: QImage) -> None:
        self.preview.setPixmap(QPixmap.fromImage(image))
        if self.automatic.isChecked():
            with QSignalBlocker(self.down):
                self.down.setValue(page.height)
        if not page.is_whole:
            self.note.setText(
                _("Not every label fits at this size. The numbers, as CSV, are whole.")
            )
        elif page.points < self.points.value():
            note = _(
                "The text is {points:g} pt, so that every label fits. A larger figure avoids this."
            )
            self.note.setText(note.format(points=page.points))
        else:
            self.note.clear()
