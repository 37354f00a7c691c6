"""What a download must be able to do. Its own Python runs this, given a folder to write to,
in which `published` is a small pretrained model.
"""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2]))

from PySide6.QtWidgets import QApplication

import explorer
from explorer.model.text.samples.made_up import story
from explorer.ui.start import show_window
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


def main(folder):
    consoles = watch_for_consoles()
    assert Path(explorer.__file__).is_relative_to(sys.prefix), explorer.__file__
    text = folder / "我的 故事.txt"
    text.write_text("\n".join(story("zh")), "gb18030")
    app = QApplication([])
    window = show_window()
    window.showNormal()
    window.resize(1366, 740)
    drop(window, text)
    settle(window, 300)
    train_vectors(window, "skipgram", dim=16)
    enter(window.query.box, "国王 - 男人 + 女人")
    settle(window)
    assert window.query.results.texts(0)[0] == "女王"
    enter(window.query.box, "猫")
    settle(window)
    assert window.map.map.settings.method == "tsne"
    window.grab().save(str(folder / "map.png"))
    choose(window.map.controls.method, "umap")  # which runs in a process of its own
    settle(window, 600)
    assert window.map.map.settings.method == "umap"
    train_network(window, "lm", cell="lstm", hidden=32, epochs=3)
    read(window, "女王走进了花园")
    at = window.workspace.inspection
    for step in (1, 2):
        click(window.inspector.forward)
        assert (
            window.inspector.cell.diagram.part.values["f"]
            == at.cursor.track.layers[0]["f"][step, at.cursor.unit]
        )
    window.grab().save(str(folder / "lstm.png"))
    drop(window, folder / "published")
    settle(window)
    read(window, "cat dog")
    assert window.workspace.pretrained and at.cursor.trace.heads(at.cursor.stack)
    assert not errors(window), errors(window)
    assert not consoles, consoles
    app.closeAllWindows()
    print("It opened, trained on Chinese, mapped it, and traced an LSTM and a pretrained model.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
