"""What is drawn on a map: the colours, the axes, the selection and the answers to the query."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from explorer.model.analyses.map.subject import Subject
from explorer.model.base.language import _
from explorer.model.embedding.expression import format_expression, parse_expression
from explorer.model.embedding.queries import Answer, Term
from explorer.model.maps import colouring
from explorer.model.maps.colouring import Colouring
from explorer.model.maps.projection import (
    MOST_WORDS,
    WordMap,
)
from explorer.model.maps.scene import Line, MapAxis, Scene
from explorer.model.results.colours import Key
from explorer.model.text.columns import column_title
from explorer.model.text.lexicon import Lexicon


def colour_points(subject: Subject, shown: WordMap, colour: str, clusters: int) -> Colouring | None:
    """Return the colours of the points, or None if `colour` gives them none."""
    if colour == "frequency":
        return colouring.by_frequency(shown.vectors, shown.rows)
    if colour == "cluster":
        seed = shown.settings.seed
        return colouring.by_cluster(shown.vectors, shown.rows, clusters, seed, subject.describe)
    if colour == "similarity" and subject.answer:
        return colouring.by_similarity(shown.vectors, shown.rows, subject.answer)
    title = colour.removeprefix("column:")
    if not colour.startswith("column:") or (groups := subject.groups_by(title)) is None:
        return None
    found = colouring.by_column(groups, shown.rows)
    return replace(found, title=column_title(title), is_a_column=True)


def former_rows(shown: WordMap, before: Lexicon | None) -> np.ndarray | None:
    """Return the rows of the map's words in another vocabulary, so that they can glide."""
    if before is None or before is shown.vectors.lexicon or len(shown.rows) > MOST_WORDS:
        return None
    words = shown.vectors.words
    return np.array([before.rows.get(words[row], -1) for row in shown.rows.tolist()])


def scene_of(
    shown: WordMap,
    answer: Answer | None,
    group: Sequence[str],
    colours: Colouring | None,
    renamed: Mapping[str, str] | None = None,
) -> Scene:
    """Return the scene of a map, with the words of `group` marked and the answer drawn in."""
    rows_of = shown.vectors.lexicon.rows
    marked = np.flatnonzero(np.isin(shown.rows, [rows_of.get(word, -1) for word in group]))
    scene = Scene(shown.positions, shown.rows, shown.vectors.words.__getitem__)
    scene = replace(scene, colouring=colours, marked=marked, axes=_axes(shown, answer))
    if shown.regions:
        scene = replace(scene, regions=shown.regions.called(renamed or {}), terrain=shown.terrain)
    return _with_target(with_answer(scene, shown, answer), shown, answer) if answer else scene


def with_subject(scene: Scene, subject: Subject, former: np.ndarray | None) -> Scene:
    """Add what the points are called, and all else that an export says of them.

    `former` is from `former_rows`.
    """
    columns = [*subject.columns, *subject.texts]
    name = subject.exported_name
    return replace(scene, noun=subject.noun, exported_name=name, columns=columns, former=former)


def with_answer(scene: Scene, shown: WordMap, answer: Answer) -> Scene:
    """Return a scene of the map's points, or of its first ones, with the answers lit."""

    def found(words: Iterable[str]) -> dict[int, int]:
        places = enumerate(map(shown.index, words), 1)
        return {at: rank for rank, at in places if at is not None and at < len(scene.keys)}

    terms = found(term.word for term in answer.terms)
    ranks = found(word for word, _score in answer.ranking)
    lit = {at: "highlight" if at in terms else "accent" for at in (*terms, *ranks)}
    roles = (_("the query"), _("answers, by rank"))
    if scene.noun != Scene.noun:
        roles = (_("the one that is open"), _("its nearest, by rank"))
    keys = [Key(roles[0], "highlight", "word"), Key(roles[1], "accent", "word")]
    keys = list(compress(keys, (terms, ranks)))
    ends = list(ranks)[: None if len(answer.terms) == 1 else 1]
    threads = [] if shown.plane else [Line(a, b, "thread") for a in terms for b in ends]
    return replace(scene, lit=lit, ranks=ranks, explained=keys, lines=threads)


def _axes(shown: WordMap, answer: Answer | None) -> list[MapAxis] | None:
    if shown.plane is None:
        return None
    if shown.is_of_analogy and answer:
        title = _projection_onto(format_expression(answer.terms))
        return [MapAxis(title), MapAxis(_("across the analogy"))]
    if shown.settings.method == "axes":
        return [_word_axis(axis, shown) for axis in shown.settings.axes]
    pairs = zip(shown.settings.components, shown.plane.shares, strict=True)
    title = _("component {number} ({share:.1%})")
    return [MapAxis(title.format(number=n, share=share)) for n, share in pairs]


def _word_axis(expression: str, shown: WordMap) -> MapAxis:
    """What is taken away lies towards the low end, and what is added towards the high."""
    terms = parse_expression(expression, shown.vectors.__contains__)
    low, high = (
        format_expression([Term(abs(weight), word) for weight, word in terms if weight * sign > 0])
        for sign in (-1, 1)
    )
    return MapAxis(_projection_onto(format_expression(terms)), (low, high))


def _projection_onto(query: str) -> str:
    """Return an axis's title. It is a cosine only for unit vectors, and the ring is none."""
    return _("projection onto {query}").format(query=query)


def _with_target(scene: Scene, shown: WordMap, answer: Answer) -> Scene:
    """A ring for an unseen word. For an analogy also a → b, and the same step from c."""
    if not (scene.ranks and (answer.unseen or (answer.analogy and shown.plane))):
        return scene
    keys = [*scene.explained, Key(format_expression(answer.terms), "highlight", "ring")]
    if shown.plane is None:  # between its two nearest, but not far from the first
        first, *others = shown.positions[list(scene.ranks)[:2]]
        step = (others[0] - first) / 2 if others else 0 * first
        ring = first + step / max(np.linalg.norm(step), 1)
        threads = [Line(len(shown.rows), at, "thread") for at in scene.ranks]
        return replace(scene, corners=ring[None], lines=threads, explained=keys)
    scene = replace(scene, corners=shown.plane.place(answer.target[None]), explained=keys)
    if answer.analogy is None or answer.unseen:
        return scene
    a, b, c, best = (shown.index(word) or 0 for word in (*answer.analogy, answer.ranking[0][0]))
    end = len(shown.rows)
    lines = [Line(a, b, "arrow"), Line(c, end, "arrow"), Line(end, best, "dots")]
    lines += [Line(a, c, "dashes"), Line(b, end, "dashes")]
    return replace(scene, lines=lines, shaded=[a, b, end, c])
