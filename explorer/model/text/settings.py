from dataclasses import dataclass, field

from explorer.model.base.decoding import ENCODINGS
from explorer.model.base.language import N_
from explorer.model.base.settings import Option, Settings, setting
from explorer.model.text.word_lists import (
    COMMON_WORDS,
    parse_merge_list,
    parse_stop_words,
    parse_word_list,
)

TOKENIZER_VERSION = 3
LABEL_COLUMN = Option(
    str,
    N_("Label column"),
    N_("The column with each row's class, or with its target sentence, by name or by number."),
    free_text=True,
    from_corpus=True,
)


@dataclass(frozen=True, kw_only=True)
class CorpusSettings(Settings):
    """The settings for how text becomes documents and tokens, and which tokens count as words."""

    tokenizer: str = setting(
        "auto",
        Option(
            str,
            N_("Tokenizer"),
            N_(
                "How text is cut into words. Automatic handles spaced languages, Chinese and "
                "both mixed. Cut at spaces if the text is already segmented."
            ),
            choices={
                "auto": N_("Automatic"),
                "whitespace": N_("At spaces"),
                "characters": N_("Characters"),
            },
        ),
    )
    document: str | None = setting(
        None,
        Option(
            str,
            N_("A document is"),
            N_(
                "No context reaches across the end of a document. Automatic means a line for "
                "one file, a file for a folder, and a row for a table. "
                "Paragraphs are separated by blank lines."
            ),
            choices={
                "line": N_("A line"),
                "paragraph": N_("A paragraph"),
                "chapter": N_("A chapter"),
                "file": N_("A file or row"),
            },
        ),
    )
    heading: str | None = setting(
        None,
        Option(
            str,
            N_("Heading pattern"),
            N_(
                "A regular expression for the start of a line that begins a chapter. Automatic "
                "knows 第…回, 第…章 and Chapter N. Giving one makes a document a chapter."
            ),
        ),
    )
    min_count: int | None = setting(
        None,
        Option(
            int,
            N_("Minimum count"),
            N_(
                "Words seen less often are left out, as there is too little to learn them from. "
                "Automatic means 1 under 100,000 tokens, otherwise 5."
            ),
            limits=(1, 1_000_000_000),
        ),
    )
    encoding: str | None = setting(
        None,
        Option(
            str,
            N_("Encoding"),
            N_("How the file stores its characters. Set it if the text comes out garbled."),
            choices={name: name for name in (*ENCODINGS, "utf-16")},
            free_text=True,
        ),
    )
    text_column: str | None = setting(
        None,
        Option(
            str,
            N_("Text column"),
            N_("A table's column of text, by name or by number from 1. The rest are its labels."),
            free_text=True,
            from_corpus=True,
        ),
    )
    label_column: str | None = setting(None, LABEL_COLUMN)
    first_row: str | None = setting(
        None,
        Option(
            str,
            N_("First row"),
            N_("Whether a table starts with its columns' names. Set it if the guess is wrong."),
            choices={"names": N_("Column names"), "data": N_("Data")},
            from_corpus=True,
        ),
    )
    column_type: str | None = setting(
        None,
        Option(
            str,
            N_("Column types"),
            N_(
                "Corrects what a column is taken to hold, as in: date=date-dmy; code=category. "
                "A type is number, number-point, number-comma, date, date-dmy, date-mdy, category "
                "or text."
            ),
            from_corpus=True,
            is_repeatable=True,
        ),
    )
    where: str | None = setting(
        None,
        Option(
            str,
            N_("Keep only"),
            N_(
                "Conditions on columns, as in: chapter <= 80, or year < 1900; party = Whig. "
                "The documents that fail them stay in the project, but are not counted."
            ),
            is_condition=True,
        ),
    )
    keep_case: bool = setting(
        False,
        Option(
            bool,
            N_("Keep upper and lower case apart"),
            N_("Count Apple and apple as two words. Useful for names, in a large corpus."),
        ),
    )
    keep_punctuation: bool = setting(
        False,
        Option(
            bool,
            N_("Keep punctuation"),
            N_("Count punctuation and symbols as words. Cutting at spaces always keeps them."),
        ),
    )
    keep_markup: bool = setting(
        False,
        Option(
            bool,
            N_("Keep markup"),
            N_(
                "Read a file as it is written: count its tags, time codes, addresses and licence "
                "as text, and leave wrapped lines apart."
            ),
        ),
    )
    simplify: bool = setting(
        False,
        Option(
            bool,
            N_("Fold Traditional into Simplified"),
            N_("Count 國王 as 国王. Useful when a corpus mixes the two scripts."),
        ),
    )
    stop_words: tuple[str, ...] = setting(
        (),
        Option(
            tuple,
            N_("Stop words"),
            N_("Words to leave out, one a line. An entry matches in both Chinese scripts."),
            built_in=COMMON_WORDS,
            parse_lines=parse_stop_words,
        ),
    )
    dictionary: tuple[str, ...] = setting(
        (),
        Option(
            tuple,
            N_("User dictionary"),
            N_(
                "Names and terms that must stay whole, one a line. An entry matches in both "
                "Chinese scripts. A phrase such as New York becomes new_york."
            ),
            parse_lines=parse_word_list,
        ),
    )
    merges: tuple[str, ...] = setting(
        (),
        Option(
            tuple,
            N_("Merge list"),
            N_(
                "Aliases and phrases to count as one word, a group a line, as in: "
                "黛玉 = 林黛玉, 林妹妹. The Concordance keeps the original wording."
            ),
            parse_lines=parse_merge_list,
        ),
    )
    # Set when a corpus is read, and saved with it. The user does not choose it, so comparisons
    # ignore it.
    tokenizer_version: int = field(default=TOKENIZER_VERSION, compare=False)

    def document_unit(self, default: str) -> str:
        return self.document or ("chapter" if self.heading else default)
