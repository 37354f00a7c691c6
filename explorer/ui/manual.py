"""The manual, shown from its Markdown files."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from explorer.model.paths import RESOURCES
from explorer.model.translation import _
from explorer.ui.widgets.basics import row

_FOLDER = RESOURCES / "manual"
_FIRST_PAGE = "tour"


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Wordscope manual"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(980, 660)
        self._pages = sorted(
            _FOLDER.glob("*.md"), key=lambda page: (page.stem != _FIRST_PAGE, page)
        )
        self.contents, self.page = QListWidget(), QTextBrowser()
        self.contents.setFixedWidth(200)
        self.contents.addItems(
            [page.read_text("utf-8").partition("\n")[0].lstrip("# ") for page in self._pages]
        )
        self.page.setOpenLinks(False)
        self.page.document().setDocumentMargin(16)
        self.page.anchorClicked.connect(self._follow)
        self.contents.currentRowChanged.connect(self._show)
        self.contents.setCurrentRow(0)
        self.setLayout(row(self.contents, self.page))

    def _show(self, index: int) -> None:
        self.page.setSource(QUrl.fromLocalFile(self._pages[index]))

    def _follow(self, link: QUrl) -> None:
        if (page := _FOLDER / link.fileName()) in self._pages:
            self.contents.setCurrentRow(self._pages.index(page))
