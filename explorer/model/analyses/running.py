"""Running analyses without the window: on a script's items, or as a saved view has them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from explorer.model.analyses.analysis import Analysis
from explorer.model.analyses.documents.topics import TopicAnalysis, TopicResult
from explorer.model.analyses.inputs import Inputs, Loadable, NothingToAnalyseError
from explorer.model.analyses.learning.shared import with_vector
from explorer.model.analyses.map.query import QueryAnalysis
from explorer.model.analyses.registry import ANALYSES
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.expression import parse_expression
from explorer.model.embedding.queries import Term
from explorer.model.networks.analysis.cursor import POSITION, read_text
from explorer.model.project.entries import CORPUS, EMBEDDING, NETWORK, Item, content_of
from explorer.model.project.manifest import MANIFEST, read_manifest
from explorer.model.project.places import VIEWS, Place
from explorer.model.project.project import Project, why_not_shown
from explorer.model.results.result import Result
from explorer.model.text.corpus import Corpus


def analyse(
    analysis: Analysis,
    *items: Item,
    query: str = "",
    group: Sequence[str] = (),
    rule: QueryAnalysis | None = None,
    text: str = "",
    **position: Any,
) -> Work[Result]:
    """Return the result of an analysis of a corpus, of word vectors or of a network.

    `query` and `group` stand for the word or sum, and the many words, that are selected in the
    window, and `rule` says how a map's query is answered. A network reads `text`, and is looked at
    where `step`, `layer`, `unit`, `head`, `stack` and `stage` say, each counted from 0. With
    `backward`, its views show the gradients of the loss that `label` and `only` name. Bad input
    raises `WordscopeError`.
    """
    given = {content_of(item): item for item in items}
    names = {
        content: item.name if isinstance(item, Corpus) else item.kind
        for content, item in given.items()
    }
    terms = [Term(+1, query.strip())] if query.strip() else []
    if terms and isinstance(model := given.get(EMBEDDING), Embedding):
        terms = parse_expression(query, model.vectors.__contains__)
    models = [item for item in items if isinstance(item, Embedding)]
    unsaved = {
        str(number): Loadable(f"{model.kind} {number}", partial(models.__getitem__, number - 1))
        for number, model in enumerate(models, 1)
    }
    inputs = Inputs(items=given, names=names, unsaved=unsaved, terms=terms, group=group)
    if text:
        inputs = replace(inputs, cursor=read_text(inputs.network, text, **position))
    rule = analysis if isinstance(analysis, QueryAnalysis) else rule or QueryAnalysis()
    result = yield from analysis.run(_with_answer(inputs, rule))
    for problem in result.of_kind(WordscopeError).values():
        raise problem
    return result


def view_results(folder: str | PathLike[str], name: str) -> Work[dict[str, Result]]:
    """Return what a project's saved view shows: a result for each of its analyses, by name."""
    if not Path(folder, MANIFEST).is_file():
        raise WordscopeError(_("{path} is no project's folder.").format(path=folder))
    project = Project(
        Path(folder)
    )  # it is never opened for writing, so the window may have it open
    project.manifest, _problems, _is_damaged = read_manifest(project.folder)
    project.columns.read(project.folder, project.entries)
    views = project.notes(VIEWS)
    if name not in views:
        message = _("There is no saved view “{name}”. There are: {names}.")
        raise WordscopeError(message.format(name=name, names=", ".join(views) or "—"))
    if problem := why_not_shown(project, name):
        raise WordscopeError(problem)
    return (yield from results_at(project, views[name].get("place", {})))


def results_at(
    project: Project, place: Place, loaded: Mapping[str, Item] | None = None
) -> Work[dict[str, Result]]:
    """Return the results of the analyses that were in view at a place, the main one first.

    `loaded` has items that need not be read again, by id. An analysis that fails gives a result
    with only its error, and one with nothing to analyse gives none.
    """
    inputs = yield from _inputs_at(project, place, loaded or {})
    if TopicAnalysis.name in place.get("views", {}) and "documents" in place.get("front", []):
        inputs = yield from _with_topics(inputs, place["views"][TopicAnalysis.name])
    results = {}
    for analysis in analyses_at(place):
        try:
            results[analysis.name] = yield from analysis.run(inputs)
        except NothingToAnalyseError:
            continue
        except WordscopeError as error:
            results[analysis.name] = Result({"problem": error.with_traceback(None)})
    return results


def analyses_at(place: Place) -> list[Analysis]:
    """Return the analyses of the panels that were in front, and of their chosen tabs."""
    views = place.get("views", {})
    front = place.get("front", [])
    shown = [*front, *(views.get(panel, {}).get("tab") for panel in front)]
    return [
        kind().with_saved(views.get(name, {}))
        for name, kind in ANALYSES.items()
        if name in shown and (not kind.accompanies or any(e in shown for e in kind.accompanies))
    ]


def _inputs_at(project: Project, place: Place, loaded: Mapping[str, Item]) -> Work[Inputs]:
    entries = {e.content: e for e in filter(None, map(project.entry, place.get("items", [])))}
    items: dict[str, Any] = {}
    for content, entry in entries.items():
        yield Progress(_("Reading"))
        items[content] = loaded[entry.id] if entry.id in loaded else project.load(entry)
    if EMBEDDING in items:
        vector = place.get("views", {}).get("inside", {}).get("vector")
        items[EMBEDDING] = with_vector(items[EMBEDDING], vector)
    selection = place.get("selection", {})
    inputs = Inputs(
        items=items,
        names={content: entry.name for content, entry in entries.items()},
        entries=entries,
        project=project,
        terms=[Term(*term) for term in selection.get("query", [])],
        group=selection.get("group", []),
    )
    reading = place.get("inspection", {})
    if NETWORK in items and reading.get("text") and "inspector" in place.get("front", []):
        with suppress(WordscopeError):  # then its views have nothing to analyse
            known = {key: reading[key] for key in reading.keys() & {"text", "changes", *POSITION}}
            inputs = replace(inputs, cursor=read_text(inputs.network, **known))
    with suppress(WordscopeError):  # the selected word may be one of the corpus alone
        rule = QueryAnalysis().with_saved(place.get("views", {}).get(QueryAnalysis.name, {}))
        return _with_answer(inputs, rule)
    return inputs


def _with_topics(inputs: Inputs, saved: Mapping[str, Any]) -> Work[Inputs]:
    """Return the inputs with the topics that a view had, which may have changed since."""
    with suppress(WordscopeError):  # which the view's own analyses will report
        result = yield from TopicAnalysis().with_saved(saved).run(inputs)
        assert isinstance(result, TopicResult)
        corpus = inputs.corpus.with_column(**result.column)
        return replace(inputs, items={**inputs.items, CORPUS: corpus})
    return inputs


def _with_answer(inputs: Inputs, rule: QueryAnalysis) -> Inputs:
    if not (inputs.terms and EMBEDDING in inputs.items):
        return inputs
    answer = rule.ask(inputs.embedding.vectors, inputs.terms, inputs.group)
    return replace(inputs, terms=answer.terms, answer=answer)
