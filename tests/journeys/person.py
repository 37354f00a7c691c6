"""A person at the screen, who starts the program, clicks, types and looks."""

import subprocess
import sys
from multiprocessing import Pipe
from pathlib import Path

import cloudpickle
import numpy as np
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from tests.journeys.inside import box_of, menus_down_to, option_of, place_to_click, stale_part
from tests.journeys.x_server import SCREEN_FILE, read_screen, wait_until
from tests.ui.driving import errors, is_idle

_ANSWER_SECONDS = 120
_REPAINT_SECONDS = 10


class Person:
    """Wherever a method takes a function, the program calls it with its main window."""

    def __init__(self, variables, folder):
        self.variables = variables
        self._folder = folder
        self._output = folder / "output.txt"
        self._program = None
        self._pictures = 0

    def start(self, *paths):
        self._connection, theirs = Pipe()
        command = [sys.executable, "-m", "tests.journeys.inside", str(theirs.fileno())]
        with theirs, self._output.open("ab") as output:
            self._program = subprocess.Popen(
                [*command, *paths],
                cwd=Path(__file__).parents[2],
                env=self.variables,
                pass_fds=[theirs.fileno()],
                stdout=output,
                stderr=output,
            )
        self.wait_for(lambda window: window.isActiveWindow())

    def quit(self):
        self.press("ctrl+q")
        assert self._program.wait(_ANSWER_SECONDS) == 0
        assert "Traceback" not in self._output.read_text("utf-8")

    def leave(self):
        """End the program, and print what it wrote for the report of a failure."""
        if self._program:
            self.keep_picture("last")
            self._program.kill()
            self._program.wait()
            print(self._output.read_text("utf-8"), f"The screenshots are in {self._folder}")

    def ask(self, question):
        self._connection.send_bytes(cloudpickle.dumps(question))
        assert self._connection.poll(_ANSWER_SECONDS), "the window does not answer"
        answer, failure = self._connection.recv()
        assert not failure, failure
        return answer

    def wait_for(self, question, seconds=180):
        code = question.__code__
        what = f"the condition at {Path(code.co_filename).name}:{code.co_firstlineno}"
        return wait_until(lambda: self.ask(question), what, seconds)

    def press(self, *keys):
        self._xdotool("key", *keys)

    def click(self, target):
        """It waits until the target has stopped moving, since the click takes a moment."""
        places = [None]

        def has_come_to_rest():
            places.append(self.ask(lambda window: place_to_click(target(window))))
            return places[-1] and places[-1] == places[-2]

        wait_until(has_come_to_rest, "something to click", 60)
        self._xdotool("mousemove", *places[-1], "click", 1)

    def pick_from_menu(self, command):
        def steps(window):
            return menus_down_to(window, window.commands[command])

        for at in range(self.ask(lambda window: len(steps(window)))):
            self.click(lambda window, at=at: steps(window)[at])

    def choose(self, box, value):
        self.click(box)
        self.click(lambda window: option_of(box(window), value))
        self.wait_for(lambda window: box(window).currentData() == value)

    def type_into(self, box, text, by_keyboard=False):
        """It pastes, since typing Chinese would need an input method."""
        if not by_keyboard:
            self.click(box)
        self.wait_for(lambda window: box(window).hasFocus())
        copy = ["xclip", "-selection", "clipboard"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        subprocess.run(copy, input=text.encode(), env=self.variables, check=True, **quiet)
        self.wait_for(lambda _window: QApplication.clipboard().text() == text)
        self.press("ctrl+a", "ctrl+v")
        self.wait_for(lambda window: _text_in(box(window)) == text)

    def choose_file(self, path, by_keyboard=False):
        """Answer the file dialog that is opening."""
        self.wait_for(lambda _window: isinstance(QApplication.activeWindow(), QFileDialog))
        self.type_into(
            lambda _window: QApplication.activeWindow().findChild(QLineEdit), str(path), by_keyboard
        )
        self.press("Return")

    def look(self, name, at=lambda window: window):
        """Wait until the program is idle, and require the screen to equal a fresh rendering."""
        self.wait_for(is_idle)
        stale = ["the window is not idle"]

        def is_up_to_date():
            stale[0] = self.ask(lambda window: stale_part(at(window)))
            return not stale[0] and self.ask(is_idle)

        try:
            wait_until(is_up_to_date, "a repaint", _REPAINT_SECONDS)
        except AssertionError as error:
            path = str(self._folder / f"{name}, freshly rendered.png")
            self.ask(lambda window: at(window).grab().save(path))
            raise AssertionError(f"{name}: {stale[0]}") from error
        self.keep_picture(name)
        assert not self.ask(errors)

    def pixels(self, widget=lambda window: window):
        """Return what the X server shows in the widget's place."""
        return read_screen(self.variables[SCREEN_FILE])[self.ask(lambda w: box_of(widget(w)))]

    def keep_picture(self, name):
        self._pictures += 1
        screen = np.ascontiguousarray(read_screen(self.variables[SCREEN_FILE]))
        height, width, _channels = screen.shape
        image = QImage(screen.data, width, height, 3 * width, QImage.Format.Format_RGB888)
        image.save(str(self._folder / f"{self._pictures:02} {name}.png"))

    def _xdotool(self, *arguments):
        subprocess.run(["xdotool", *map(str, arguments)], env=self.variables, check=True)


def _text_in(box):
    return box.text() if isinstance(box, QLineEdit) else box.toPlainText()


def count_of(colour, pixels):
    return int((pixels == QColor(colour).getRgb()[:3]).all(axis=2).sum())


def hue_count(pixels):
    """Return how many twelfths of the colour wheel each cover a two-hundredth of the picture."""
    is_flat = (abs(np.diff(pixels.astype(int), axis=1)) < 8).all(axis=2)  # text has tinted edges
    red, green, blue = pixels[:, 1:][is_flat].astype(float).T
    x, y = red - (green + blue) / 2, (green - blue) * 3**0.5 / 2
    hues = np.arctan2(y, x)[np.hypot(x, y) > 20]
    return int((np.histogram(hues, 12, (-np.pi, np.pi))[0] > is_flat.size / 200).sum())
