"""What the window remembers from one start to the next."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QObject, QSettings

from explorer.model.base.paths import user_folder

_RECENT_FILES = 10


class Preferences(QSettings):
    def __init__(self, parent: QObject) -> None:
        super().__init__(str(user_folder() / "preferences.ini"), QSettings.Format.IniFormat, parent)

    def text(self, key: str, default: str = "") -> str:
        return str(self.value(key, default))

    def texts(self, key: str) -> list[str]:
        value = self.value(key) or []
        return [value] if isinstance(value, str) else list(value)  # an INI list of one is a string

    def blob(self, key: str) -> QByteArray:
        value = self.value(key)
        return value if isinstance(value, QByteArray) else QByteArray()

    @property
    def recent(self) -> list[Path]:
        return [Path(path) for path in self.texts("recent")]

    @property
    def last_folder(self) -> Path:
        return self.recent[0].parent if self.recent else Path.home()

    def note_recent(self, path: Path) -> None:
        self.sync()  # another window may have added some
        paths = list(dict.fromkeys([path.absolute(), *self.recent]))
        self.setValue("recent", [str(recent) for recent in paths[:_RECENT_FILES]])
