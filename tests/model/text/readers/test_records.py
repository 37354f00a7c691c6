"""References, chats and transcripts: their fields are columns, and not words."""

import pytest

from explorer.model import WordscopeError
from explorer.model.text.columns import groups_by
from tests.corpora import documents_of
from tests.model.text.readers.test_surveys_and_sheets import texts_of

PAPERS = [("Bees", "They find", "clover.", 1998), ("Ants", "They never", "sleep.", 2004)]
REFERENCES = {
    "a.ris": "TY  - JOUR\nAU  - Hum, B.\nTI  - {0}\nAB  - {1}\n{2}\nPY  - {3}/05/01/\nER  - \n\n",
    "wos.txt": "PT J\nAU Hum, B\n   Nest, A\nTI {0}\nAB {1}\n   {2}\nCR Old, 1950\nPY {3}\nER\n\n",
    "pubmed.txt": "PMID- 1\nDP  - {3} May\nTI  - {0}\nAB  - {1}\n      {2}\nFAU - Hum, Bea\n\n",
    "refworks.txt": "RT Journal Article\nSR 1\nT1 {0}\nYR {3}\nvo 3\nAB {1} {2}\nDS CNKI\n\n",
    "endnote.txt": "%0 Journal Article\n%A Hum\n%T {0}\n%D {3}\n%X {1} {2}\n%W CNKI\n\n",
    "a.net": "{{Reference Type}}: Journal\n"
    "{{Title}}: {0}\n{{Year}}: {3}\n{{Abstract}}: {1} {2}\n\n",
    "cnki.txt": "SrcDatabase-来源库: 期刊\n"
    "Title-题名: {0}\nSummary-摘要: {1} {2}\nPubTime-发表时间: {3}-05\n\n",
}
MESSAGES = [("Ann", "Bees find clover"), ("Bo Li", "Look: ants!"), ("Ann", "They never sleep")]
CHATS = {
    "Android": "25/03/2021, 09:0{at} - {who}: {said}\n"
    "25/03/2021, 09:0{at} - {who}: <Media omitted>\n",
    "American": "3/25/21, 9:0{at}\u202fPM - {who}: {said}\n3/25/21, 9:0{at}\u202fPM - Cy left\n",
    "pasted": "25/03/2021,\xa009:0{at}\xa0– {who}:\xa0{said}\n",
    "Chinese": "2021/3/25 下午9:0{at} - {who}: {said}\n",
    "iPhone": "[25.03.21, 09:0{at}:00] {who}: {said}\n"
    "\u200e[25.03.21, 09:0{at}:09] {who}: \u200eimage omitted\n",
    "QQ": "2021-03-25 9:0{at}:00 {who}(1000{at})\n"
    "[表情]{said}\n\n2021-03-25 9:0{at}:09 Cy<c@example.org>\n[图片]\n\n",
    "WeChat": "{who} 2021-03-25 09:0{at}:00\n{said}\n\n",
    "Zoom's chat": "2021-03-25 09:0{at}:00 From {who} to Everyone:\n\t{said}\n",
}
UNDATED = {
    "captions.txt": "[{who}] 09:0{at}:00\n{said}\n\n",
    "otter.txt": "{who}  0:0{at}\n{said}\n\n",
    "zoom.vtt": "{at}\n00:00:0{at}.000 --> 00:00:0{at}.900\n{who}: {said}\n\n",
    "teams.vtt": "00:00:0{at}.000 --> 00:00:0{at}.900\n<v {who}>{said}</v>\n\n",
}


def conversation(layout):
    return "".join(layout.format(at=at, who=a, said=b) for at, (a, b) in enumerate(MESSAGES))


@pytest.mark.parametrize("name", REFERENCES)
def test_a_reference_is_its_title_and_abstract(read, name):
    top = "FN Clarivate Analytics Web of Science\nVR 1.0\n" * (name == "wos.txt")
    text = top + "".join(REFERENCES[name].format(*each) for each in PAPERS)
    corpus = read(name, text.replace("\n", "\r\n"), "utf-8-sig")
    assert texts_of(corpus) == ["Bees\n\nThey find clover.", "Ants\n\nThey never sleep."]
    assert corpus.column("year") == ["1998", "2004"]


@pytest.mark.parametrize("app", CHATS)
def test_a_chat_is_its_written_messages(read, app):
    corpus = read("chat.txt", conversation(CHATS[app]))
    assert list(zip(corpus.column("speaker"), texts_of(corpus), strict=True)) == MESSAGES
    assert groups_by(corpus, "date:day").labels == ["2021-03-25"]


@pytest.mark.parametrize("encoding", ["gb18030", "utf-16"])
def test_a_chinese_chat_in_another_encoding(read, encoding):
    said = ["今天晚上我们一起去图书馆复习功课吧", "好的，我吃完晚饭以后马上就过去找你们"] * 2
    text = "".join(
        f"2021/3/25 下午9:0{at} - 小{'甲乙'[at % 2]}: {e}\n" for at, e in enumerate(said)
    )
    assert texts_of(read("chat.txt", text, encoding)) == said


@pytest.mark.parametrize("name", UNDATED)
def test_a_transcripts_speakers_are_a_column(read, name):
    corpus = read(name, "WEBVTT\n\n" * name.endswith("vtt") + conversation(UNDATED[name]))
    assert list(zip(corpus.column("speaker"), texts_of(corpus), strict=True)) == MESSAGES


def test_a_chat_may_start_with_many_notices(read):
    text = "2021/3/25 下午9:00 - Ann added a friend\n" * 6 + conversation(CHATS["Chinese"])
    assert read("chat.txt", text).documents == 3


def test_a_message_of_several_lines_is_one_document(read):
    text = conversation(CHATS["Chinese"]).replace("find clover", "find\nclover")
    assert documents_of(read("chat.txt", text))[0] == ["bees", "find", "clover"]


def test_rolling_captions_count_each_line_once(read):
    lines = ["bees find", "clover", "clover", "in june"]
    cues = [f" \n{lines[0].replace(' ', '<00:00:00.400><c> ')}</c>"]
    for before, line in zip(lines, lines[1:], strict=False):  # noqa: RUF007
        cues += [f"{before}\n ", f"{before}\n{line}"]
    timed = (f"00:00:0{at}.000 --> 00:00:0{at + 1}.000\n{e}\n\n" for at, e in enumerate(cues))
    assert texts_of(read("a.vtt", "WEBVTT\nKind: captions\n\n" + "".join(timed))) == lines


def test_a_repeated_line_of_ordinary_subtitles_stays(read):
    text = "".join(f"{at}\n00:00:0{at},000 --> 00:00:0{at},900\nRun!\n\n" for at in (1, 2))
    assert texts_of(read("a.srt", text)) == ["Run!", "Run!"]


@pytest.mark.parametrize("name", ["a.tex", "a.txt"])
def test_latex_is_refused_by_name(read, name):
    text = "% draft\n\\documentclass{book}\nBees."
    with pytest.raises(WordscopeError, match="LaTeX"):
        read(name, text)
    assert "documentclass" in read(name, text, keep_markup=True).vocabulary.words
