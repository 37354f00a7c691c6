import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter, QRegion

from explorer.ui.widgets.shading import draw_image


def test_an_image_looks_the_same_in_a_partial_repaint_as_in_a_whole_one():
    def drawn(box, region):
        screen, image = (QImage(side, side, QImage.Format.Format_RGB32) for side in (100, 20))
        screen.fill("white")
        image.fill("blue")
        with QPainter(screen) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipRegion(region)
            draw_image(painter, box, image)
        return screen

    whole = QRegion(0, 0, 100, 100)
    for numbers in np.random.default_rng(0).uniform(10, 40, (20, 4)):
        box = QRectF(*numbers)
        assert drawn(box, whole) == drawn(box, whole - QRegion(95, 95, 5, 5))
        assert drawn(box, whole).pixelColor(box.center().toPoint()).name() == "#0000ff"
