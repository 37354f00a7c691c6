"""The nearest words to a word or a sum of words, and how far they can be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass

from explorer.model.analyses.analysis import Analysis
from explorer.model.analyses.inputs import ANSWER, Inputs, NothingToAnalyseError
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.numbers import fixed
from explorer.model.base.progress import Work
from explorer.model.base.settings import Option, setting
from explorer.model.catalogue import METHODS
from explorer.model.embedding.analysis.stability import (
    REPLICAS,
    Steadiness,
    steadiness,
    train_replicas,
)
from explorer.model.embedding.expression import format_expression
from explorer.model.embedding.queries import ANSWERS, Answer, Rule, Term, ask
from explorer.model.embedding.subwords import SubwordVectors
from explorer.model.embedding.vectors import Vectors
from explorer.model.project.entries import CORPUS, EMBEDDING
from explorer.model.project.files.tensor_file import TensorFile
from explorer.model.results.result import Result, ResultPart, Statement
from explorer.model.results.table import Column, Table

_COMBINING = Option(
    bool,
    N_("How words are combined"),
    N_("3CosAdd adds the cosines. 3CosMul multiplies them, so that no one term dominates."),
    choices={False: "3CosAdd", True: "3CosMul"},
)
_COMPETING = Option(
    bool,
    N_("Query words compete"),
    N_("Let the query's own words be answers. One of them usually wins."),
)
_AMONG = Option(
    bool,
    N_("Only the selected words"),
    N_("Select words on the map, or from a list under Words, and only those can answer."),
)
WITHOUT_TEXT = N_("Its text is not here, to test it on")


@dataclass(frozen=True, eq=False)
class QueryResult(Result):
    """The result of a query, whose answer is the nearest word."""

    is_analogy: bool = False

    @property
    def answer(self) -> str:
        """The first of the answers, or "" if there is none."""
        return str(next(iter(self["answers"].columns[0].values), ""))


@dataclass(frozen=True, kw_only=True)
class QueryAnalysis(Analysis):
    """The words that are nearest to the query, which is a word or a sum such as an analogy.

    Its parts are a `heading`, the table of `answers`, and with subword vectors the `pieces` of the
    word. With `retrain`, the model is trained again on samples of its corpus, and each answer says
    how often it stays in the top ten.
    """

    name = "query"
    uses = (EMBEDDING, ANSWER, CORPUS)
    accompanies = ("map",)

    multiplies: bool = setting(False, _COMBINING)
    compete: bool = setting(False, _COMPETING)
    among: bool = setting(False, _AMONG)
    retrain: bool = False

    def ask(self, vectors: Vectors, terms: Sequence[Term], group: Sequence[str]) -> Answer:
        """Return the nearest words by this rule. `group` holds the words that are selected."""
        rule = Rule(self.multiplies, self.compete, group if self.among else ())
        return ask(vectors, terms, ANSWERS, rule)

    def compute(self, inputs: Inputs) -> Work[Result]:
        vectors = inputs.embedding.vectors
        if not inputs.terms:
            raise NothingToAnalyseError(_("This analysis needs a word, or a sum of words."))
        answer = inputs.answer or self.ask(vectors, inputs.terms, inputs.group)
        cautions = [answer.caution] if answer.caution else []
        if self.among and not inputs.group:
            cautions = [_("No words are selected, so any can answer.")]
        steady: list[Steadiness] = []
        if self.retrain and not answer.unseen:
            try:
                steady = steadiness((yield from replicas_of(inputs)), answer)
            except WordscopeError as error:
                cautions.append(str(error))
        parts: dict[str, ResultPart] = {
            "heading": _heading(answer),
            "answers": _answers(answer, steady),
        }
        word = answer.unseen[0].word if answer.unseen else inputs.word
        if isinstance(vectors, SubwordVectors) and word:
            parts["pieces"] = _pieces(vectors, word)
        return QueryResult(parts, answer.analogy is not None, cautions=cautions)


def lacks_its_text(inputs: Inputs) -> bool:
    """Return whether the vectors are saved in a project that does not hold their corpus."""
    entry = inputs.entries.get(EMBEDDING)
    return bool(entry and inputs.project and not inputs.project.entry(entry.corpus))


def can_retrain(inputs: Inputs) -> bool:
    """Return whether the vectors are finished, and were trained here on a text that is at hand."""
    is_finished = EMBEDDING in (inputs.entries if inputs.project else inputs.items)
    return is_finished and inputs.embedding.kind in METHODS and not lacks_its_text(inputs)


def replicas_of(inputs: Inputs) -> Work[list[Vectors]]:
    """Return the vectors as trained again on samples of their corpus. A project keeps them."""
    if not can_retrain(inputs):
        raise WordscopeError(_(WITHOUT_TEXT))
    model = inputs.embedding
    project = inputs.project
    entry = inputs.entries.get(EMBEDDING)

    def train() -> Work[TensorFile]:
        text = project.entry(entry.corpus) if project and entry else None
        corpus = inputs.load(text) if text else inputs.corpus
        vectors = yield from train_replicas(METHODS[model.kind], model, corpus)
        return TensorFile({"content": "replicas"}, {"vectors": vectors})

    # A list that is filled at the end, since a cancelled training must stop, and not just pause.
    replicas: list[Vectors] = inputs.memos[EMBEDDING].value("replicas", None, list)
    if not replicas:
        key = ("replicas", model.vector)
        file = yield from project.cached(entry, key, train) if project else train()
        replicas[:] = [Vectors(model.lexicon, matrix) for matrix in file.arrays["vectors"]]
    return replicas


def _heading(answer: Answer) -> Statement:
    among = answer.rule.among
    text = _("Of {count:,} selected, nearest to {query}") if among else _("Nearest to {query}")
    return Statement(text.format(query=format_expression(answer.terms), count=len(among)))


def _answers(answer: Answer, steady: Sequence[Steadiness]) -> Table:
    title = _("Score") if answer.rule.multiplies else _("Cosine")
    columns = [
        Column(_("Word"), [word for word, _score in answer.ranking]),
        Column(title, [score for _word, score in answer.ranking], fixed, None if steady else 1),
    ]
    if steady:
        hits, spreads = zip(*steady, strict=True)
        columns.append(Column("±", spreads, fixed))
        columns.append(Column(_("Top ten"), hits, f"{{}}/{REPLICAS}".format, REPLICAS))
    return Table(_("Answers"), columns)


def _pieces(vectors: SubwordVectors, word: str) -> Table:
    texts, shares, examples = zip(*vectors.made_of(word), strict=True)
    columns = [
        Column(_("Piece"), texts),
        Column(_("As in"), examples),
        Column(_("Share"), shares, "{:.0%}".format, max(shares)),
    ]
    return Table(_("Pieces of the word"), columns)
