"""The commands say how often a Chinese word stands inside longer ones."""


def test_search_and_corpus(wordscope, tmp_path):
    (tmp_path / "t.txt").write_text("义 仁义 忠义堂 义 结义", "utf-8")
    text = (tmp_path / "t.txt", "--tokenizer=whitespace")
    found = wordscope("search", *text, "义", "--json")
    assert (found["total"], found["inside"], found["across"]) == (2, 3, 0)
    said = wordscope("search", *text, "义")
    assert "2 of 2\n3 more inside longer words" in said and "「义」" in said
    assert wordscope("search", *text, "「义」", "--json")["total"] == 5
    counted = wordscope("corpus", *text, "--top=2", "--json")
    assert (counted["top"], counted["inside"]) == ([["义", 2], ["仁义", 1]], [3, 0])
    assert wordscope("corpus", *text, "--top=1").split()[-3:] == ["义", "2", "3"]
