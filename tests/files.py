"""Files of many formats, made in memory."""

import io
import tarfile
import zipfile

import numpy as np
import openpyxl


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(members, compression="gz", encoding="utf-8"):
    data = io.BytesIO()
    options = {"encoding": encoding, "format": tarfile.GNU_FORMAT}
    with tarfile.open(fileobj=data, mode=f"w:{compression}", **options) as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return data.getvalue()


def sheet(rows):
    book = openpyxl.Workbook()
    data = io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(data)
    return data.getvalue()


def saved_by_numpy(array):
    data = io.BytesIO()
    np.save(data, array)
    return data.getvalue()


def pdf(lines, spacing=1500):
    """It needs a QApplication. None starts a new page."""
    from PySide6.QtCore import QBuffer
    from PySide6.QtGui import QFontDatabase, QPainter, QPdfWriter

    data = QBuffer()
    data.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(data)
    with QPainter(writer) as painter:
        # Not the font that an earlier window chose, whose digits may map to no character.
        painter.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont))
        top = 1000
        for text in lines:
            if text is None:
                writer.newPage()
                top = 1000
            else:
                painter.drawText(500, top, text)
                top += spacing
    return bytes(data.data().data())
