"""One sentence, in each kind of file that is read through a library."""

import io
from hashlib import sha256

import docx
import odfdo
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from tests.files import sheet

SENTENCE = "女王走进了花园，看见一只猫在树下睡觉。"


def documents():
    word, writer = docx.Document(), odfdo.Document("text")
    word.add_paragraph(SENTENCE)
    writer.body.append(odfdo.Paragraph(SENTENCE))
    escaped = "".join(f"\\u{ord(each)}?" for each in SENTENCE)
    texts = {
        "a.html": f"<html><body><p>{SENTENCE}</p></body></html>",
        "a.md": f"**{SENTENCE[:2]}**{SENTENCE[2:]}",
        "a.rtf": f"{{\\rtf1\\ansi {escaped}}}",
        "a.srt": f"1\n00:00:01,000 --> 00:00:02,000\n{SENTENCE}\n",
        "a.conllu": "\t".join(["1", SENTENCE, *"________"]) + "\n\n",
    }
    return {name: text.encode() for name, text in texts.items()} | {
        "a.txt": SENTENCE.encode("gb18030"),
        "a.docx": _saved(word),
        "a.odt": _saved(writer),
        "a.xlsx": sheet([["text"], [SENTENCE]]),
        "a.pdf": _encrypted_pdf(),
    }


def _saved(document):
    data = io.BytesIO()
    document.save(data)
    return data.getvalue()


def _encrypted_pdf():
    """Return a PDF under AES-256 with an empty password, as those are that only forbid editing."""
    key, salt, start = bytes(range(32)), b"12345678", bytes(16)

    def encrypted(key, data):
        return Cipher(algorithms.AES(key), modes.CBC(start)).encryptor().update(data)

    def sealed(text):
        padding = 16 - len(text) % 16
        return start + encrypted(key, text.encode() + bytes([padding] * padding))

    page = f"BT /C 11 Tf 72 720 Td <{SENTENCE.encode('utf-16-be').hex()}> Tj ET"
    stream = sealed(page).decode("latin-1")
    font = (
        "<< /Subtype /Type0 /Encoding /UniGB-UCS2-H /DescendantFonts [<< /Subtype /CIDFontType0 "
        f"/BaseFont /STSong-Light /CIDSystemInfo << /Registry <{sealed('Adobe').hex()}> "
        f"/Ordering <{sealed('GB1').hex()}> >> /FontDescriptor << >> >>] >>"
    )
    hashed = sha256(salt).digest()
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] >>",
        "<< /Type /Page /MediaBox [0 0 600 800] /Contents 4 0 R "
        f"/Resources << /Font << /C {font} >> >> >>",
        f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
    ]
    lock = (
        "/Filter /Standard /V 5 /R 5 /Length 256 /P -12 /CF << /StdCF << /CFM /AESV3 >> >> "
        f"/StmF /StdCF /StrF /StdCF /O <{'00' * 48}> /OE <{'00' * 32}> "
        f"/U <{(hashed + salt + salt).hex()}> /UE <{encrypted(hashed, key).hex()}>"
    )
    text, places = "%PDF-1.7\n", ""
    for number, each in enumerate(objects, 1):
        places += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{each}\nendobj\n"
    trailer = f"trailer\n<< /Root 1 0 R /Encrypt << {lock} >> >>\nstartxref\n{len(text)}\n%%EOF\n"
    return f"{text}xref\n1 {len(objects)}\n{places}{trailer}".encode("latin-1")
