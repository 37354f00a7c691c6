"""Typing or pasting a small corpus."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QPlainTextEdit, QWidget

from explorer.model.base.language import _
from explorer.ui.widgets.basics import STRETCH, button, column, label, row

_NAME_LENGTH = 24


class TextDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Type or paste text"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(560, 340)
        self.text = QPlainTextEdit(placeholderText="I like deep learning", tabChangesFocus=True)
        self.text.setAccessibleName(_("Text"))
        self.name = QLineEdit(placeholderText=_("A name for it (optional)"))
        self.name.setAccessibleName(_("Name"))
        self.use = button(_("Use as a corpus"), self.accept, "primary")
        self.use.setDefault(True)
        self.use.setEnabled(False)
        self.text.textChanged.connect(lambda: self.use.setEnabled(bool(self._typed().strip())))
        layout = column(
            label(_("Each line is a document. One sentence is enough to count by hand."), "muted"),
            self.text,
            self.name,
            row(STRETCH, button(_("Cancel"), self.reject), self.use),
        )
        layout.setContentsMargins(12, 12, 12, 12)
        self.setLayout(layout)

    def name_and_text(self) -> tuple[str, str]:
        text = self._typed()
        opening = " ".join(text.lstrip()[: 2 * _NAME_LENGTH].split())[:_NAME_LENGTH].strip()
        return self.name.text().strip() or opening, text

    def _typed(self) -> str:
        return self.text.toPlainText()
