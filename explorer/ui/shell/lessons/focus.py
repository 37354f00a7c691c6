"""Showing only what a lesson's step speaks of, with a frame around what it points at."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QWidget

from explorer.model.lessons.points import BESIDE, part_named, side_panels
from explorer.model.results.figures import FigureData
from explorer.model.results.result import Formula
from explorer.model.results.table import Table
from explorer.ui.shell.workbench import Workbench
from explorer.ui.state.analysis_view import AnalysisView
from explorer.ui.state.view import View
from explorer.ui.widgets.basics import Offstage
from explorer.ui.widgets.pointer import Pointer, Spotlight


class LessonFocus(QObject):
    def __init__(self, window: Workbench) -> None:
        super().__init__(window)
        self._main = window
        self._views: Mapping[str, Any] = window.places.views
        self._step: Mapping[str, Any] = {}
        self._pointer: Pointer | None = None
        self._spotlight: Spotlight | None = None
        self.view: View = window.map  # the last one that a step has shown
        window.lessons.steps.everything.toggled.connect(self.narrow)
        window.presentation.toggled.connect(self._end_the_spotlight)  # it hides widgets too
        window.presentation.toggled.connect(self._narrow_again, Qt.ConnectionType.QueuedConnection)
        window.layouts.changed.connect(self._follow_the_layout)

    def begin(self, step: Mapping[str, Any]) -> None:
        """Take the last step's frame away. A step with nothing to show frees the window."""
        self._step = step
        if self._pointer:
            self._pointer.hide()
            self._pointer.deleteLater()
            self._pointer = None
        self._end_the_spotlight()
        if not step.get("has_a_focus"):
            self._main.layouts.focus(None)

    def point(self) -> None:
        """Frame what the step points at, now that its scene is set."""
        if target := "point" in self._step and self.widget_at(self._step["point"]):
            self._pointer = Pointer(target)
        self.narrow()

    def narrow(self) -> None:
        """Put away what the step does not speak of, unless the student wants everything."""
        step, window = self._step, self._main
        is_focused = step.get("has_a_focus") and not window.lessons.steps.everything.isChecked()
        window.layouts.focus(side_panels(step) if is_focused else None)
        self._end_the_spotlight()
        if is_focused and self._pointer and (target := self.widget_at(point := step["point"])):
            view = self._views[BESIDE[point][0]] if point in BESIDE else self.view
            self._spotlight = Spotlight(target, self._unspoken(point), view.invalidate)

    def widget_at(self, point: str) -> QWidget | None:
        view = self.view
        if point in BESIDE:
            name, part = BESIDE[point]
            return self._views[name].widgets[part]
        if view is self._main.map:  # which has no result yet while a training is watched
            return self._main.map.widgets.get({"figure": "map", "table": "members"}.get(point, ""))
        if isinstance(view, AnalysisView) and view.result:
            return view.widgets.get(part_named(view.result, point) or "")
        return None

    def _unspoken(self, point: str) -> list[QWidget]:
        """Return the widgets that share their room with the thing that is pointed at."""
        if point == "answers":
            return self._main.query.extras
        if point in ("prediction", "outcome"):
            step = self._main.step
            return [step.equations, step.prediction]  # but for the target, which is never hidden
        if not (point.endswith("figure") and isinstance(view := self.view, AnalysisView)):
            return []
        parts = view.result.parts.items() if view.result and view is not self._main.map else ()
        large = (name for name, part in parts if isinstance(part, FigureData | Table | Formula))
        widgets = [view.widgets[name] for name in large if name in view.widgets]
        return [*widgets, *view.findChildren(Offstage)]

    def _narrow_again(self) -> None:
        if self._main.layouts.is_focused:
            self.narrow()

    def _end_the_spotlight(self) -> None:
        if spotlight := self._spotlight:
            self._spotlight = None
            spotlight.end()
            spotlight.deleteLater()

    def _follow_the_layout(self) -> None:
        if self._pointer:
            self._pointer.setHidden(self._main.lessons.isHidden())
        if not self._main.layouts.is_focused:
            self._end_the_spotlight()
