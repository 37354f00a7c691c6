"""The language, the theme and the size of the text."""

from PySide6.QtCore import QLibraryInfo, QLocale, QObject, QTranslator, Signal
from PySide6.QtGui import QFontDatabase, QFontInfo
from PySide6.QtWidgets import QApplication

from explorer.model.base.language import LANGUAGES, language_of, set_language
from explorer.ui.state.preferences import Preferences
from explorer.ui.widgets.theme import apply_theme

_SIZES = range(-2, 13)  # points above the system's
_QT_LOCALES = {"en": "en", "zh-Hans": "zh_CN", "zh-Hant": "zh_TW"}
_FONTS = {
    "zh-Hans": ["Noto Sans CJK SC", "Microsoft YaHei UI", "PingFang SC"],
    "zh-Hant": ["Noto Sans CJK TC", "Microsoft JhengHei UI", "PingFang TC"],
}


class Appearance(QObject):
    changed = Signal()

    def __init__(self, preferences: Preferences, parent: QObject) -> None:
        super().__init__(parent)
        self._preferences = preferences
        self._least_points = 0.0
        chosen = preferences.text("language")
        self.language = (
            chosen if chosen in LANGUAGES else language_of(QLocale.system().uiLanguages()[0])
        )
        set_language(self.language)
        translator = QTranslator(self)  # for Qt's own dialogs
        folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        if self.language != "en" and translator.load(
            f"qtbase_{_QT_LOCALES[self.language]}", folder
        ):
            QApplication.installTranslator(translator)
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def set_theme(self, choice: str) -> None:
        self._preferences.setValue("theme", choice)
        self._apply()

    def enlarge(self, by: int | None) -> None:
        """Change the text size by `by` points, or go back to the system's size for None."""
        size = 0 if by is None else min(max(self._size + by, _SIZES[0]), _SIZES[-1])
        self._preferences.setValue("text_size", size)
        self._apply()

    def require_size(self, points: float) -> None:
        """Set a temporary minimum text size, without changing the preference."""
        self._least_points = points
        self._apply()

    @property
    def _size(self) -> int:
        return next(
            (size for size in _SIZES if str(size) == self._preferences.text("text_size")), 0
        )

    def _apply(self) -> None:
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
        font.setPointSizeF(max(font.pointSizeF() + self._size, round(self._least_points)))
        # The same character has another shape in each script's fonts.
        families = [font.family(), *_FONTS.get(self.language, _FONTS["zh-Hans"])]
        font.setFamilies(families)
        font.setFamilies([QFontInfo(font).family(), *families])  # an SVG names only the first
        apply_theme(self._preferences.text("theme", "system"), font)
        self.changed.emit()
