"""What a download must be able to do. Its own Python runs this, given a folder to write to,
in which `published` is a small pretrained model. It needs a screen as linux.sh makes one.
"""

import os
import sys
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2]))

import numpy as np
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

import explorer
from explorer.model.text.samples.made_up import story
from explorer.ui.start import show_window
from tests.journeys.inside import stale_part
from tests.journeys.x_server import SCREEN_FILE, read_screen
from tests.ui.driving import (
    choose,
    click,
    drop,
    enter,
    errors,
    read,
    settle,
    train_network,
    train_vectors,
)

_REPAINT_SECONDS = 10


def watch_for_consoles():
    """Gives a list, for the commands that Windows would open a console for."""
    found = []
    if sys.platform == "win32":
        import _winapi

        def create(program, command, *details, real=_winapi.CreateProcess):
            is_hidden = details[-1].dwFlags & _winapi.STARTF_USESHOWWINDOW
            if not (is_hidden or details[3] & _winapi.CREATE_NO_WINDOW):
                found.append(command)
            return real(program, command, *details)

        _winapi.CreateProcess = create
    return found


def look(window, path):
    """Require the X server's pixels to equal a fresh rendering, and keep them as a picture."""
    settle(window, 600)
    deadline = time.monotonic() + _REPAINT_SECONDS
    while (stale := stale_part(window)) and time.monotonic() < deadline:
        time.sleep(0.1)
        settle(window)
    screen = np.ascontiguousarray(read_screen(os.environ[SCREEN_FILE]))
    height, width, _channels = screen.shape
    QImage(screen.data, width, height, 3 * width, QImage.Format.Format_RGB888).save(f"{path}.png")
    if stale:
        window.grab().save(f"{path}, freshly rendered.png")
    assert not stale, f"{path.name}: {stale}"
    assert not errors(window), errors(window)


def main(folder):
    consoles = watch_for_consoles()
    assert Path(explorer.__file__).is_relative_to(sys.prefix), explorer.__file__
    text = folder / "我的 故事.txt"
    text.write_text("\n".join(story("zh")), "gb18030")
    app = QApplication([])
    window = show_window(welcome=True)
    look(window, folder / "1-start")
    assert window.map.cloud.name_boxes()

    drop(window, text)
    look(window, folder / "2-text")
    train_vectors(window, "skipgram", dim=16)
    enter(window.query.box, "国王 - 男人 + 女人")
    settle(window)
    assert window.query.results.texts(0)[0] == "女王"
    enter(window.query.box, "猫")
    look(window, folder / "3-map")
    assert window.map.map.settings.method == "tsne"
    choose(window.map.controls.method, "umap")  # which runs in a process of its own
    look(window, folder / "4-umap")
    assert window.map.map.settings.method == "umap"

    train_network(window, "lm", cell="lstm", hidden=32, epochs=3)
    read(window, "女王走进了花园")
    window.layouts.show("cell")
    settle(window)
    at = window.workspace.inspection
    last = at.cursor.step
    for step in (last - 1, last - 2):
        click(window.inspector.back)
        look(window, folder / f"5-lstm-step-{step}")
        assert (
            window.inspector.cell.diagram.part.values["f"]
            == at.cursor.track.layers[0]["f"][step, at.cursor.unit]
        )

    drop(window, folder / "published")
    settle(window)
    read(window, "cat dog")
    look(window, folder / "6-pretrained")
    assert window.workspace.pretrained and at.cursor.trace.heads(at.cursor.stack)
    assert not consoles, consoles
    app.closeAllWindows()
    print("It opened, trained on Chinese, mapped it, and traced an LSTM and a pretrained model.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
