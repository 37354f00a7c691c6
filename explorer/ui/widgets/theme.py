"""Light and dark colours. The accents are blue and orange, which colour-blind eyes tell apart."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import QRegularExpression, Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from explorer.model.base.paths import RESOURCES


@dataclass(frozen=True)
class Colours:
    window: str
    surface: str
    border: str
    text: str
    muted: str
    accent: str
    accent_soft: str
    on_accent: str
    highlight: str
    highlight_soft: str
    error: str
    error_soft: str
    point: str
    behind_icons: str  # Qt draws the icons of a title bar in black
    red: str  # the forget gate, in every view
    green: str  # the input gate
    purple: str


LIGHT = Colours(
    window="#eef1f5",
    surface="#ffffff",
    border="#d3d9e2",
    text="#1c2430",
    muted="#5f6b7c",
    accent="#1668b8",
    accent_soft="#dfecf9",
    on_accent="#ffffff",
    highlight="#c25400",
    highlight_soft="#fdf0dc",
    error="#b3261e",
    error_soft="#fce9e7",
    point="#8495ab",
    behind_icons="#eef1f5",
    red="#c9352b",
    green="#00876a",
    purple="#8a4fbf",
)
DARK = Colours(
    window="#15181d",
    surface="#1f242b",
    border="#39414d",
    text="#e5e9ef",
    muted="#9aa6b6",
    accent="#62aef5",
    accent_soft="#243a52",
    on_accent="#0c1520",
    highlight="#ffab4d",
    highlight_soft="#43341f",
    error="#ff938a",
    error_soft="#472725",
    point="#71829a",
    behind_icons="#9aa6b6",
    red="#ff7d70",
    green="#35c9a0",
    purple="#c79bf2",
)


_is_on_paper = ContextVar("is_on_paper", default=False)  # each thread has its own


@contextmanager
def on_paper() -> Iterator[None]:
    """Use the light colours within this block, so that exported figures are dark on white."""
    before = _is_on_paper.set(True)
    try:
        yield
    finally:
        _is_on_paper.reset(before)


def colours() -> Colours:
    if _is_on_paper.get():
        return LIGHT
    return DARK if QApplication.palette().window().color().name() == DARK.window else LIGHT


def named(colour: str) -> QColor:
    """Return a colour, given its name in the theme or as #rrggbb."""
    return QColor(colour if colour.startswith("#") else getattr(colours(), colour))


def translucent(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


@contextmanager
def unstyled() -> Iterator[None]:
    """Lift the style sheet within this block, as it restyles a widget at each reparenting."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    sheet = app.styleSheet()
    app.setStyleSheet("")
    yield
    app.setStyleSheet(sheet)


def apply_theme(choice: str, font: QFont) -> None:
    """Apply a theme and a font to the application. `choice` is light, dark or system."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = DARK if choice == "dark" or (choice == "system" and system_is_dark) else LIGHT
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.surface), QColor(chosen.window))
    for colour, roles in (
        (chosen.surface, (role.Base, role.Button, role.ToolTipBase)),
        (chosen.window, (role.Window, role.AlternateBase)),
        (chosen.text, (role.Text, role.WindowText, role.ButtonText, role.ToolTipText)),
        (chosen.muted, (role.PlaceholderText,)),
        (chosen.accent, (role.Highlight, role.Link, role.Accent)),
        (chosen.on_accent, (role.HighlightedText,)),
    ):
        for colour_role in roles:
            palette.setColor(colour_role, QColor(colour))
    for colour_role in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, colour_role, translucent(chosen.muted, 0.6))
    sheet = Template((RESOURCES / "style.qss").read_text("utf-8")).substitute(
        asdict(chosen), title=round(font.pointSizeF() * 1.4), lesson=round(font.pointSizeF() * 1.12)
    )
    if sheet != app.styleSheet() or font != app.font():
        app.setStyleSheet("")  # widgets under a style sheet would keep their old palette
        if app.style().name() != "fusion":  # setting it again would restyle every widget
            app.setStyle("Fusion")
        app.setPalette(palette)
        app.setFont(font)
        app.setStyleSheet(sheet)
        _resize_inner_widgets(font)


def _resize_inner_widgets(font: QFont) -> None:
    """Give the new size to Qt's own parts of widgets, such as tab bars and viewports.

    A style sheet copies their font from their parent, which may not have been restyled yet.
    """
    for window in QApplication.topLevelWidgets():
        for part in window.findChildren(QWidget, QRegularExpression("^qt_")):
            if part.font().pointSizeF() != font.pointSizeF():
                part.style().polish(part)
