"""The manual, shown from its Markdown files, and the page about this computer."""

import re
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from explorer.model.base.language import _, in_traditional, language
from explorer.model.base.paths import RESOURCES
from explorer.ui.shell.system_page import SystemPage
from explorer.ui.state.jobs import JobQueue
from explorer.ui.widgets.basics import row

_FOLDER = RESOURCES / "manual"
_ORDER = (
    "tour",
    "text",
    "columns",
    "counts",
    "documents",
    "embeddings",
    "map",
    "study",
    "sequences",
    "backward",
    "attention",
    "transformers",
    "worked-studies",
    "figures",
    "lessons",
    "labs",
    "projects",
    "install",
    "upgrading",
)


def _text_of(page: Path) -> str:
    """Return a page of the manual, in Chinese if that is the language and it is translated."""
    chinese = _FOLDER / "zh" / page.name
    if language() == "en" or not chinese.exists():
        return page.read_text("utf-8")
    text = chinese.read_text("utf-8")
    return in_traditional(text) if language() == "zh-Hant" else text


class Help(QDialog):
    def __init__(self, trainings: JobQueue, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Wordscope manual"))
        self.resize(1020, 660)
        self.system = SystemPage(trainings)
        self._pages = sorted(
            _FOLDER.glob("*.md"), key=lambda page: ((*_ORDER, page.stem).index(page.stem), page)
        )
        self.contents = QListWidget()
        self.page = QTextBrowser()
        self.contents.setAccessibleName(_("Contents"))
        self.page.setAccessibleName(_("Wordscope manual"))
        self.contents.setFixedWidth(14 * self.fontMetrics().height())
        titles = [_text_of(page).partition("\n")[0].lstrip("# ") for page in self._pages]
        self.contents.addItems([*titles, _("System")])
        self.page.setOpenLinks(False)
        self.page.setSearchPaths([str(_FOLDER)])
        self.page.document().setDocumentMargin(16)
        self.page.anchorClicked.connect(self._follow)
        self.contents.currentRowChanged.connect(self._show)
        layout = row(self.contents, self.page, self.system)
        layout.setContentsMargins(8, 8, 8, 8)
        self.setLayout(layout)

    def open_at(self, system: bool) -> None:
        self.contents.setCurrentRow(len(self._pages) if system else 0)
        self.show()
        self.raise_()

    def _show(self, index: int) -> None:
        is_manual = index < len(self._pages)
        self.page.setVisible(is_manual)
        self.system.setVisible(not is_manual)
        if is_manual:
            self.page.setMarkdown(_text_of(self._pages[index]))
        else:
            self.system.describe()

    def _follow(self, link: QUrl) -> None:
        if (page := _FOLDER / link.fileName()) in self._pages:
            self.contents.setCurrentRow(self._pages.index(page))
        if link.hasFragment():
            self._scroll_to(link.fragment())

    def _scroll_to(self, anchor: str) -> None:
        """Bring the heading that has this anchor to the top. Qt gives Markdown's headings none."""
        document = self.page.document()
        for block in map(document.findBlockByNumber, range(document.blockCount())):
            words = re.sub(r"[^\w\- ]", "", block.text().lower())
            if block.blockFormat().headingLevel() and words.replace(" ", "-") == anchor:
                top = document.documentLayout().blockBoundingRect(block).top()
                self.page.verticalScrollBar().setValue(round(top))
                return
