"""Small files that stand for a great deal, each made by a function."""

import bz2
import io
import json
import struct
import tarfile
import zipfile
import zlib

from tests.files import sheet, zipped

MB = 1 << 20
_LESSON = 'title = "t"\n[[step]]\nsay = "s"\n'


def bzipped(start=b"", filler=b" ", megabytes=4000):
    """bzip2 streams can be joined, so that only one has to be packed."""
    return bz2.compress(start) + bz2.compress(filler * (8 * MB // len(filler))) * (megabytes // 8)


def nested_zips():
    """No archive by itself passes the limit, and together they hold 216 GB."""
    data = zipped({"a.txt": b"bees " * (12 * MB)})
    for _level in range(2):
        data = zipped({f"{at}.zip": data for at in range(60)})
    return data


def nested_empty_files():
    inner = zipped({f"{at}.txt": "" for at in range(3000)})
    return zipped({"a.zip": zipped({f"{at}.zip": inner for at in range(100)})})


def with_method(members, method, flags=0):
    """Only the headers say so."""
    data = bytearray(zipped(members))
    for magic, offset in ((b"PK\3\4", 6), (b"PK\1\2", 8)):
        struct.pack_into("<HH", data, data.index(magic) + offset, flags, method)
    return bytes(data)


def understated(method):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        archive.writestr("a.txt", b"bees " * MB)
        archive.filelist[0].file_size = 100
    return data.getvalue()


def tar_with_an_endless_name():
    header = tarfile.TarInfo("././@LongLink")
    header.type, header.size = tarfile.GNUTYPE_LONGNAME, 4000 * MB
    return bzipped(header.tobuf(tarfile.GNU_FORMAT), b"a")


def changed(archive, name, change):
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        members = {each: opened.read(each) for each in opened.namelist()}
    return zipped(members | {name: change(members[name].decode())})


def odt(content, prologue=""):
    from odfdo import Document, Paragraph

    document = Document("text")
    document.body.clear()
    document.body.append(Paragraph("HERE"))
    data = io.BytesIO()
    document.save(data)
    root = "<office:document-content"
    return changed(
        data.getvalue(),
        "content.xml",
        lambda xml: xml.replace("HERE", content).replace(root, prologue + root),
    )


def odt_with_repeated_cells():
    return odt(
        "bees <draw:frame><draw:text-box><table:table>"
        '<table:table-row table:number-rows-repeated="999999999">'
        '<table:table-cell table:number-columns-repeated="999999999" office:value-type="string">'
        "<text:p>hum</text:p></table:table-cell></table:table-row>"
        "</table:table></draw:text-box></draw:frame>"
    )


def entities():
    """&e9; stands for a billion words."""
    levels = "".join(f'<!ENTITY e{at + 1} "{f"&e{at};" * 10}">' for at in range(9))
    return f'<!DOCTYPE a [<!ENTITY e0 "ha ">{levels}]>'


def xlsx(rows):
    end = "</sheetData>"
    book = sheet([["text"], ["bees hum"]])
    return changed(book, "xl/worksheets/sheet1.xml", lambda xml: xml.replace(end, rows + end))


def xlsx_with_a_shared_string():
    book = xlsx('<row><c t="s"><v>0</v></c></row>' * 20_000)
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    entry = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}"/><Override '
    book = io.BytesIO(
        changed(book, "[Content_Types].xml", lambda e: e.replace("<Override ", entry, 1))
    )
    space = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    with zipfile.ZipFile(book, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "xl/sharedStrings.xml", f'<sst xmlns="{space}"><si><t>{"a " * MB}</t></si></sst>'
        )
    return book.getvalue()


def pdf(content, filters="", forms=()):
    """The page's content may draw /F0, and each of the forms the next."""

    def stream(data, more):
        return b"<< /Length %d %s >>\nstream\n%s\nendstream" % (len(data), more.encode(), data)

    names = " ".join(f"/F{at} {at + 5} 0 R" for at in range(len(forms)))
    font = "/Font << /T << /Subtype /Type1 /BaseFont /Helvetica >> >>"
    page = f"/MediaBox [0 0 600 800] /Contents 4 0 R /Resources << {font} /XObject << {names} >> >>"
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        f"<< /Type /Page /Parent 2 0 R {page} >>".encode(),
        stream(content, f"/Filter [{filters}]"),
        *(stream(each, "/Subtype /Form /BBox [0 0 9 9]") for each in forms),
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % each for each in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer\n<< /Root 1 0 R >>\n%%EOF\n"


def pdf_packed_twice():
    """After a full flush, a block of deflate can be repeated."""
    packer = zlib.compressobj()
    start, block = (packer.compress(b" " * MB) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return pdf(zlib.compress(start + block * 4000), "/FlateDecode /FlateDecode")


def pdf_of_forms_within_forms():
    return pdf(b"/F0 Do", forms=[b"/F%d Do " % (at + 1) * 10 for at in range(12)])


def pdf_with_a_crowded_page():
    return pdf(zlib.compress(b"BT /T 9 Tf " + b"(bees hum) Tj " * 500_000 + b"ET"), "/FlateDecode")


def json_lines(record, count=20_000):
    return "\n".join(json.dumps(record(at)) for at in range(count))


def json_by_column():
    first = {str(at): "bees hum" for at in range(20_000)}
    return json.dumps({"text": first} | {f"k{at}": {"0": 1} for at in range(20_000)})


def npy(descr, shape):
    header = f"{{'descr': '{descr}', 'fortran_order': False, 'shape': {shape}}}\n".encode()
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + bytes(64)


def lesson(more):
    return _LESSON + more


def lesson_with_a_vast_scene():
    keys = "".join(f"k{at}=1\n" for at in range(40_000))
    return lesson('[[step]]\nshow="map"\n' * 20_000 + f"[scene]\n{keys}")
