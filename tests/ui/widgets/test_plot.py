"""Zooming a plot, reading its values, and seeing lines that coincide."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from explorer.model.results.colours import SERIES, network_colours
from explorer.model.results.figures import Chart, ChartAxis, Series
from explorer.ui.widgets.basics import boxed, column, scrolled
from explorer.ui.widgets.charts.plot import Plot
from explorer.ui.widgets.paper import Page, Sheet
from explorer.ui.widgets.theme import named, on_paper
from tests.ui.driving import LEFT, PLAIN, click

Key = Qt.Key
X, Y = ChartAxis("x"), ChartAxis("y")
SQUARES = Chart([Series(np.arange(11), np.arange(11) ** 2, name="square")], X, Y)


@pytest.fixture
def plot(qtbot):
    made = Plot()
    qtbot.addWidget(made)
    made.resize(500, 320)
    made.show()
    return shown(made, SQUARES)


def shown(plot, chart):
    plot.show_part(chart)
    for _pass in range(2):  # an axis finds its width as it is painted
        plot.grab()
        QApplication.processEvents()
    return plot


def pixel(plot, x, y):
    (across,), (down,) = plot.shown.pixels([x], [y], plot.area)
    return QPointF(across, down).toPoint()


def scroll(plot, at, notches, modifiers=PLAIN):
    """Turn the wheel through the window, so that an ignored turn goes on to the parents."""
    window = plot.window()
    place = QPointF(plot.viewport().mapTo(window, at))
    QTest.wheelEvent(window.windowHandle(), place, QPoint(0, 120 * notches), QPoint(), modifiers)
    QApplication.processEvents()


def read(plot, x, y):
    for offset in (1, 0):  # a move to where the mouse already is sends nothing
        at = plot.viewport().mapTo(plot.window(), pixel(plot, x, y) + QPoint(offset, 0))
        QTest.mouseMove(plot.window().windowHandle(), at)
    return plot.readout.lines()


def ranges(plot):
    return np.array(plot.view_box.viewRange())


def test_the_wheel_zooms_about_the_pointer_and_never_beyond_the_whole(plot):
    whole, at = ranges(plot), pixel(plot, 3, 9)
    assert not plot.fit_button.isVisible()
    scroll(plot, at, 3)
    assert (np.diff(ranges(plot)) < 0.6 * np.diff(whole)).all()
    assert (pixel(plot, 3, 9) - at).manhattanLength() <= 2
    assert plot.fit_button.isVisible()
    scroll(plot, pixel(plot, 4, 16), -9)
    assert ranges(plot) == pytest.approx(whole)
    assert not plot.fit_button.isVisible()


def test_the_wheel_over_an_axis_zooms_it_alone(plot):
    whole = ranges(plot)
    scroll(plot, QPoint(250, round(plot.area.bottom()) + 10), 3)
    assert ranges(plot)[1] == pytest.approx(whole[1])
    assert ranges(plot)[0, 0] > 1


@pytest.mark.parametrize("is_reversed", [False, True])
def test_a_drag_carries_the_data_and_stops_at_its_end(plot, is_reversed):
    whole = ranges(shown(plot, replace(SQUARES, x=X._replace(is_reversed=is_reversed))))
    scroll(plot, pixel(plot, 5, 50), 4)
    start = pixel(plot, 5, 50)
    QTest.mousePress(plot.viewport(), LEFT, PLAIN, start)
    QTest.mouseMove(plot.viewport(), start + QPoint(40, 20))
    assert (pixel(plot, 5, 50) - start - QPoint(40, 20)).manhattanLength() <= 2
    QTest.mouseMove(plot.viewport(), start + QPoint(3000, 3000))
    QTest.mouseRelease(plot.viewport(), LEFT, PLAIN, start)
    left = int(is_reversed)
    assert (ranges(plot)[0, left], ranges(plot)[1, 1]) == pytest.approx((whole[0, left], 104))


@pytest.mark.parametrize(
    "go_back",
    [
        lambda plot: QTest.mouseDClick(plot.viewport(), LEFT),
        lambda plot: click(plot.fit_button),
        lambda plot: QTest.keyClick(plot, Key.Key_0),
        lambda plot: QTest.keyClick(plot, Key.Key_Minus),
    ],
)
def test_each_way_back_to_the_whole(plot, go_back):
    whole = ranges(plot)
    QTest.keyClick(plot, Key.Key_Plus)
    assert ranges(plot) != pytest.approx(whole)
    go_back(plot)
    assert ranges(plot) == pytest.approx(whole)


def test_the_arrows_read_each_point_and_a_zoomed_view_follows(plot):
    for key in [Key.Key_Right] * 3 + [Key.Key_Plus] * 5:
        QTest.keyClick(plot, key)
    assert plot.accessibleDescription() == "x: 2\nsquare: 4"
    for _press in range(20):
        QTest.keyClick(plot, Key.Key_Right)
    QTest.keyClick(plot, Key.Key_Left)
    assert plot.readout.lines() == ["x: 9", "square: 81"]
    assert plot.is_zoomed and plot.area.contains(pixel(plot, 9, 81))


def test_a_page_scrolls_past_a_plot_until_it_is_clicked(qtbot):
    plot = Plot()
    plot.setFixedHeight(900)
    page = scrolled(boxed(column(plot)))
    qtbot.addWidget(page)
    page.resize(400, 300)
    page.show()
    shown(plot, SQUARES)
    bar, at = page.verticalScrollBar(), QPoint(200, 280)
    bar.setValue(200)
    scroll(plot, at, 1)
    assert bar.value() < 200 and not plot.is_zoomed
    before = bar.value()
    scroll(plot, at, 1, Qt.KeyboardModifier.ControlModifier)
    assert plot.is_zoomed
    click(plot.viewport(), at)
    scroll(plot, at, -1)
    assert bar.value() == before and not plot.is_zoomed
    QApplication.sendEvent(plot, QEvent(QEvent.Type.Leave))
    scroll(plot, at, 1)
    assert bar.value() < before and not plot.is_zoomed


def test_a_growing_curve_keeps_the_zoom_and_another_chart_does_not(plot):
    def curve(count, first=5.0):
        losses = Series(np.arange(count), first / np.arange(1, count + 1))
        return Chart([losses], ChartAxis("epoch", limits=(0, 20)), ChartAxis("loss"))

    scroll(shown(plot, curve(6)), pixel(plot, 2, 2), 4)
    zoomed = ranges(plot)
    assert ranges(shown(plot, curve(15))) == pytest.approx(zoomed)
    assert not shown(plot, curve(15, first=4.0)).is_zoomed


LOG = ChartAxis("n", is_log=True)
READINGS = {
    "logarithms and a guide": (
        [
            Series([1, 10, 100], [3e-12, 2e-20, np.nan], name="a"),
            Series([1, 100], [1e-10, 1e-14], style="dashes", name="guide"),
        ],
        (LOG, LOG),
        (9, 1e-15),
        ["n: 10", "a: 2.000e−20", "guide: 1.000e−12"],
    ),
    "names and a spread": (
        [Series([0, 1], [0.5, -0.25], style="marked", name="<i>", spread=np.array([0.1, 0.2]))],
        (ChartAxis("", labels=["<s>", "<b>&amp;"]), Y),
        (1.2, 0),
        ["<b>&amp;", "<i>: −0.25 ± 0.2"],
    ),
    "dates": (
        [Series([612, 613], [7, 8])],
        (ChartAxis("month", date_unit="M"), Y),
        (612.9, 7.5),
        ["month: 2021-02", "y: 8"],
    ),
    "bars": (
        [Series([1990, 1991], [4, 1234], style="bars")],
        (X, Y),
        (1991.3, 9),
        ["x: 1991", "y: 1,234"],
    ),
    "an empty bin": (
        [Series([1, 1, 10, 10, 100, 100], [0, 50, 50, 0, 0, 0], style="steps")],
        (LOG, LOG),
        (12, 5),
        ["n: 10 – 100", "n: 0"],
    ),
    "the nearest dot": (
        [Series([1, 1, 2], [0, 9, 8], style="dots", labels=["low", "high", "far"])],
        (X, Y),
        (1.1, 8),
        ["high · x: 1", "y: 9"],
    ),
    "a line with fewer points": (
        [Series([1, 1.4, 2], [3, 2, 1], name="a"), Series([1, 2], [5, 4], name="b")],
        (X, Y),
        (1.4, 3),
        ["x: 1.4", "a: 2", "b (1): 5"],
    ),
}


@pytest.mark.parametrize("case", READINGS)
def test_the_pointer_reads_true_values(plot, case):
    series, axes, place, expected = READINGS[case]
    plain = shown(plot, Chart(series, *axes)).grab().toImage()
    assert read(plot, *place) == expected
    assert plot.grab().toImage() != plain
    QApplication.sendEvent(plot, QEvent(QEvent.Type.Leave))
    assert plot.readout is None


def test_a_logarithmic_axis_has_distinct_ticks_at_any_zoom(plot):
    shown(plot, Chart([Series([1, 1000], [1e-30, 1e-3])], LOG, LOG))
    for _step in range(12):
        scroll(plot, plot.area.center().toPoint(), 3)
        for axis in (plot.shown.x, plot.shown.y):
            texts = [text for _share, text in axis.ticks(6)]
            assert len(set(texts)) == len(texts) >= 2


def test_paper_shows_the_part_in_view_and_the_numbers_stay_whole(plot):
    scroll(plot, pixel(plot, 5, 25), 5)
    drawing = plot.drawing()
    assert [drawing.x.start, drawing.x.end] == pytest.approx(ranges(plot)[0])
    assert len(list(drawing.rows())) == 1 + 11


def count_of(colour, image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4)[:, 2::-1].astype(int)
    return (np.abs(pixels - named(colour).getRgb()[:3]).max(axis=1) < 25).sum()


def svg_image(page):
    image = QImage(600, 400, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        QSvgRenderer(page.file(".svg")).render(painter)
    return image


@pytest.mark.parametrize("style", ["line", "marked"])
@pytest.mark.parametrize("y", [[9, 9, 9, 9], [0, 9, 1, 8]])
def test_lines_that_coincide_are_all_seen_on_the_screen_and_on_paper(plot, style, y):
    colours = SERIES[:5]  # the last is also the colour of the axes' text
    shown(plot, Chart([Series(range(4), y, colour, style) for colour in colours], X, Y))
    counts = [count_of(colour, plot.grab().toImage()) for colour in colours]
    assert min(counts) > max(100, 0.5 * max(counts))
    assert all(item.yData.tolist() == y for item in plot.curves)
    with on_paper():
        page = Page(plot.drawing(), Sheet((plot.font().family(),)))
        for image in (page.image(96), svg_image(page)):
            assert min(count_of(colour, image) for colour in colours) > 100


def test_lines_that_only_cross_are_left_plain(plot):
    shown(plot, Chart([Series([0, 1], [0, 1]), Series([0, 1], [1, 0], "red")], X, Y))
    assert not plot.shown.overlaps(plot.area).stripes


def test_a_network_keeps_its_colour_in_any_company():
    rnn, lstm, gru = network_colours(["rnn", "lstm", "gru"])
    assert network_colours(["gru", "rnn", "lstm"]) == [gru, rnn, lstm]
    first, second, third = network_colours(["lstm", "lstm", "rnn"])
    assert (first, third) == (lstm, rnn) and second not in (rnn, lstm, gru)
