"""Only the visible text is counted; the rest is reported, and can be kept."""

import contextlib
import io
import lzma
import struct
import zipfile
import zlib

import docx
import pytest
from docx.oxml import parse_xml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from explorer.model import CorpusSettings, WordscopeError, read_corpus, run
from explorer.model.text.sources import TypedText
from tests.corpora import documents_of
from tests.files import pdf, sheet, tarred, zipped

pytestmark = pytest.mark.slow

SAID = ["bees find clover", "ants don't sleep"]
CONLLU = (
    "# text = Bees find clover\n1\tBees\tbee\tNOUN\t_\t_\t2\tnsubj\t_\t_\n"
    "2\tfind\tfind\tVERB\t_\t_\t0\troot\t_\t_\n3\tclover\tclover\tNOUN\t_\t_\t2\tobj\t_\t_\n\n"
    "1\tAnts\tant\tNOUN\t_\t_\t4\tnsubj\t_\t_\n2-3\tdon't\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "2\tdo\tdo\tAUX\t_\t_\t4\taux\t_\t_\n3\tn't\tnot\tPART\t_\t_\t4\tadvmod\t_\t_\n"
    "4\tsleep\tsleep\tVERB\t_\t_\t0\troot\t_\t_\n4.1\trest\t_\t_\t_\t_\t_\t_\t_\t_\n\n"
)
SRT = (
    '1\n00:00:01,000 --> 00:00:02,000\n<font color="red">Bees find\nclover</font>\n\n'
    "2\n00:00:03,000 --> 00:00:04,000\n{\\an8}Ants don't sleep\n"
)
WIKI = (
    '<doc id="7" url="https://example.org/?curid=7" title="Bees">\nBees\n\nfind clover.\n</doc>\n'
    '<doc id="8" url="https://example.org/?curid=8" title="Ants">\nAnts don&apos;t sleep.\n</doc>\n'
)
MARKED_UP = {
    "wiki_07": WIKI,
    "film.srt": SRT,
    "film.txt": SRT,
    "film.vtt": "WEBVTT\n\nfirst\n00:01.000 --> 00:02.000 line:0\n<v Ann>Bees find clover\n\n"
    "NOTE checked\n\nsecond\n00:03.000 --> 00:04.000\nAnts don&#39;t <c.loud>sleep</c>\n",
    "film.ass": "[Script Info]\nScriptType: v4.00+\n\n[V4+ Styles]\n\n[Events]\n"
    "Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{\\i1}Bees find\\Nclover\n"
    "Comment: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,check this\n"
    "Dialogue: 0,0:00:03.00,0:00:04.00,Default,,0,0,0,,Ants don't sleep\n",
    "tree.conllu": CONLLU,
    "tree.conll": CONLLU,
    "book.xml": '<?xml version="1.0"?><!DOCTYPE TEI SYSTEM "tei.dtd">'
    '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><title>Insects</title></teiHeader><text>'
    '<p><hi>B</hi>ees <choice><sic>fnid</sic><corr>find</corr></choice> clo-\n<lb break="no"/>ver'
    "<note>A plant.</note></p><p><w>Ants</w><w>don't</w><w>sleep</w></p></text></TEI>",
    "roots.xml": "<doc>Bees&nbsp;find & clover</doc>\n<doc><![CDATA[Ants don't & sleep]]></doc>",
    "memory.tmx": '<tmx><header srclang="EN"/><body><tu><tuv xml:lang="de"><seg>Bienen finden Klee'
    '</seg></tuv><tuv xml:lang="en"><seg>Bees <bpt>{bold</bpt>find<ept>}</ept> clover</seg></tuv>'
    '</tu><tu><tuv xml:lang="en"><seg>Ants don\'t sleep</seg></tuv><tuv xml:lang="de">'
    "<seg>Ameisen schlafen nicht</seg></tuv></tu></body></tmx>",
    "brown.txt": "Bees/nns find/vb clover/nn ./.\nAnts/nns don't/do* sleep/vb ./.\n",
    "penn.txt": "Bees_NNS find_VBP clover_NN ._.\nAnts_NNS don't_VBP sleep_VB\n",
    "review.txt": "Bees find<br /><br />clover\nAnts don&amp;#39;t <i>sleep</i>\n",
    "posts.csv": 'text,url\n"Bees <a href=""x"">find</a> clover www.example.org/a",https://a.b/1\n'
    "Ants don&#39;t_x000D_sleep,https://a.b/2\n",
    "pg1.txt": "An eBook\n*** START OF THIS PROJECT GUTENBERG EBOOK BEES ***\nBees _find clover\n"
    "Ants_ don't _sleep_.\nEnd of Project Gutenberg's Bees\n*** END OF THIS PROJECT\nTerms\n",
    "log.tsv": "text\tlevel\nBees \x1b[32mfind\x1b[0m clover\t1\nAnts don't sleep\t2\n",
    "log.txt": "Bees \x1b[1;32mfind\x1b[0m clover\nAnts don't sleep\n",
}


def lines_of(corpus):
    return [" ".join(each) for each in documents_of(corpus)]


@pytest.mark.parametrize("name", MARKED_UP)
@pytest.mark.parametrize(("saved_as", "line_end"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_markup_is_left_out_reported_and_kept_on_request(read, name, saved_as, line_end):
    content = MARKED_UP[name].replace("\n", line_end)
    corpus = read(name, content, saved_as)
    assert lines_of(corpus) == SAID
    assert "--keep-markup" in corpus.notes[-1]
    kept = read(name, content, saved_as, keep_markup=True)
    assert lines_of(kept) != SAID and "--keep-markup" not in "".join(kept.notes)


@pytest.mark.parametrize(
    "text",
    [
        "<s> the <unk> sat </s>\nif a <b and c> d then R&D; AT&T",
        "call __init__ on snake_case and _private\nfill in ____ here",
        "either/or and/or\n3/4 of 60 km/h is less",
        "https://example.org/a\n" + "A line of plain words.\n" * 30,
        "床前明月光，疑是地上霜。\n举头望明月，低头思故乡。\n白日依山尽，黄河入海流。\n" * 5,
        "新款手机今日发布，售价低于预期\n本市明天有大雨，出行请带好雨具\n球队客场获胜\n" * 20,
    ],
    ids=range(6),
)
def test_plain_text_that_resembles_markup_is_left_alone(read, text):
    corpus = read("a.txt", text)
    assert (corpus.text.tobytes().decode(), corpus.notes) == (text, [])


def test_the_peoples_daily_corpus(read):
    line = "19980101-01-001-001/m  [人民/n  日报/n]nt  今天/t  出版/v  。/w\n"
    assert lines_of(read("a.txt", line, "gbk")) == ["人民 日报 今天 出版"]


def test_a_folder_of_wikiextractor_output_has_a_document_for_each_article(read):
    assert lines_of(read("a.zip", zipped({"AA/wiki_00": WIKI, "AA/wiki_01": WIKI}))) == SAID * 2
    lines = "".join(f'{{"id": "1", "title": "T", "text": "{each}"}}\n' for each in SAID)
    assert lines_of(read("b.zip", zipped({"AA/wiki_00": lines, "AB/wiki_00": lines}))) == SAID * 2


def test_a_corpus_keeps_its_tokens_and_its_notes_when_it_is_read_again(read):
    raw = run(read_corpus(TypedText("as an earlier release read it", MARKED_UP["pg1.txt"])))
    assert documents_of(run(read_corpus(raw, CorpusSettings(min_count=1)))) == documents_of(raw)
    corpus = read("pg1.txt", MARKED_UP["pg1.txt"])
    assert run(read_corpus(corpus, CorpusSettings(min_count=1))).notes == corpus.notes
    assert corpus.document_lines.tolist() == [3, 4]


def test_words_pinyin_guides_and_breaks(read):
    document = docx.Document()
    data = io.BytesIO()
    document.add_paragraph()._p.append(
        parse_xml(
            '<r xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><ruby>'
            "<rt><r><t>lǎo</t></r></rt><rubyBase><r><t>老</t></r></rubyBase></ruby>"
            "<t>师</t><ptab/><t>one</t><cr/><t>two</t></r>"
        )
    )
    document.save(data)
    assert lines_of(read("a.docx", data.getvalue())) == ["老师 one", "two"]
    assert "lǎo" in read("a.docx", data.getvalue(), keep_markup=True).types


def test_excels_escaped_returns(read):
    corpus = read("a.xlsx", sheet([["text"], ["Bees find_x000D_\nclover"], [SAID[1]]]))
    assert lines_of(corpus) == SAID


def test_epub_follows_its_spine(read):
    page = '<?xml version="1.0"?><html><head><title/></head><body><p>{}</p></body></html>'
    book = {
        "META-INF/container.xml": '<container><rootfile full-path="o/b.opf"/></container>',
        "o/b.opf": '<package><item id="a" href="a%20b.html" media-type="application/xhtml+xml"/>'
        '<item id="z" href="../z.html" media-type="application/xhtml+xml"/>'
        '<itemref idref="z"/><itemref idref="a"/></package>',
        "o/a b.html": page.format(SAID[1]),
        "z.html": page.format(SAID[0]),
    }
    assert lines_of(read("a.epub", zipped(book))) == SAID
    lock = {"META-INF/encryption.xml": '<e><CipherReference URI="z.html"/></e>'}
    with pytest.raises(WordscopeError, match="DRM"):
        read("a.epub", zipped(book | lock))


def test_odt(read):
    from odfdo import Document, Header, List, Paragraph

    document = Document("text")
    data = io.BytesIO()
    paragraph = Paragraph("Bees  find\tclover")
    paragraph.insert_note(after="find", note_id="n", citation="1", body="A footnote.")
    for each in (Header(1, "Insects"), paragraph, List([SAID[1]])):
        document.body.append(each)
    document.save(data)
    assert lines_of(read("a.odt", data.getvalue())) == ["insects", SAID[0], "a footnote", SAID[1]]


@pytest.mark.parametrize(("name", "packing"), [("a.tar", ""), ("a.tgz", "gz"), ("a.tar.xz", "xz")])
def test_tar_archives(read, name, packing):
    members = {"./好评/10.txt": SAID[1].encode(), "./差评/2.txt": SAID[0].encode(), "./._a": b"\0"}
    corpus = read(name, tarred(members, packing, "gbk"))
    assert sorted(zip(corpus.column("folder"), lines_of(corpus), strict=True)) == [
        ("好评", SAID[1]),
        ("差评", SAID[0]),
    ]


def test_a_tar_that_expands_too_far_or_is_cut_short(read):
    with pytest.raises(WordscopeError, match="would expand to over 64 MB"):
        read("a.tgz", tarred({"zeros.txt": bytes(80 << 20)}))
    with pytest.raises(WordscopeError, match="damaged"):
        read("a.tgz", tarred({"a.txt": bytes(range(256)) * 99})[:150])


def test_winrars_unicode_names(read):
    stored = "甲.txt".encode("gbk")
    info = zipfile.ZipInfo("xx.txt")
    field = struct.pack("<BL", 1, zlib.crc32(stored)) + "甲.txt".encode()
    info.extra = struct.pack("<HH", 0x7075, len(field)) + field
    corpus = read("a.zip", zipped({info: "bees"}).replace(b"xx.txt", stored))
    assert corpus.records[0].name == "甲.txt"


PARAGRAPHS = [
    "王夫人听说老太太已经起来，便带着丫头们穿过花园，来到上房请安，又问昨天夜里睡得好不好。"
    "老太太笑着说，今年的桂花开得特别早，应该请大家过来看看。",
    "第二天早晨天气晴朗，园子里的姑娘们都来了，有的作诗，有的下棋，有的坐在水边钓鱼，直到太阳落山"
    "方才各自回去休息。",
]


def wrapped(text, width):
    return [text[at : at + width] for at in range(0, len(text), width)]


@pytest.mark.parametrize("width", [16, 23, 30])
@pytest.mark.parametrize(("indent", "gap"), [("", "\n"), ("　　", "\r\n"), ("　　", "\n\n")])
def test_wrapped_chinese_gives_the_words_of_its_paragraphs(read, width, indent, gap):
    paragraphs = ["第一回 赏桂花", *(indent + each for each in PARAGRAPHS)] * 3
    ending = gap if indent else gap * 2
    text = "".join(gap.join(wrapped(each, width)) + ending for each in paragraphs)
    corpus = read("a.txt", text)
    assert documents_of(corpus) == documents_of(read("b.txt", "\n".join(paragraphs)))
    assert "wrapped" in corpus.notes[0]


def test_the_novel_keeps_its_names_when_it_is_wrapped(read, public_data):
    novel = lzma.decompress((public_data / "corpora/zh-novel.txt.xz").read_bytes()).decode()
    whole = read("a.txt", novel, dictionary=["王夫人"])
    text = "\n".join(line for each in novel.split("\n") for line in wrapped(each, 35) or [""])
    mended = read("b.txt", text, dictionary=["王夫人"])
    counts = [each.type_counts[each.types.index("王夫人")] for each in (whole, mended)]
    assert (counts[0], whole.notes) == (counts[1], [])


@pytest.mark.parametrize("spacing", [220, 500])
def test_a_pdfs_spacing_and_pages_cut_no_word(qapp, read, spacing):
    lines = wrapped(PARAGRAPHS[0], 20)
    corpus = read("a.pdf", pdf([*lines[:2], "", "", "- 1 -", None, *lines[2:]], spacing))
    assert documents_of(corpus) == documents_of(read("a.txt", PARAGRAPHS[0]))


SAMPLES = {
    **MARKED_UP,
    "a.ft": "__label__a __label__b one\n__label__c two\n",
    "a.tab": "a\tb\nd\tstring\nclass\tmeta\nx\tone two\n",
    "a.en-de": "one ||| eins\ntwo ||| zwei\n",
    "a.json": '{"data": [{"text": "one", "n": [1]}, {"text": "two"}]}',
    "wrapped.txt": "\n".join(wrapped(PARAGRAPHS[0], 16)),
}


@settings(
    derandomize=True, max_examples=600, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(st.sampled_from(sorted(SAMPLES)), st.data())
def test_damaged_files_are_read_or_refused_with_a_message(read, name, data):
    text = SAMPLES[name]
    for _ in range(data.draw(st.integers(1, 4))):
        start = data.draw(st.integers(0, len(text)))
        end = start + data.draw(st.sampled_from([0, 1, 9, 999]))
        text = (
            text[:start] + data.draw(st.text('<>&;/_"\t\n\r ,|1a国{}\0', max_size=4)) + text[end:]
        )
    with contextlib.suppress(WordscopeError):
        assert read(name, text).documents
