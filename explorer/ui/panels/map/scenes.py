"""From vectors and the controls' state to what the point cloud shows. It runs on a worker."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.progress import Work, uninterruptible
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.expression import format_expression, parse_expression
from explorer.model.embedding.queries import Answer, Term
from explorer.model.maps import colouring
from explorer.model.maps.colouring import Colouring
from explorer.model.maps.manifold import TITLES, lay_out
from explorer.model.maps.projection import MapSettings, WordMap, rows_in_scope, word_map
from explorer.model.maps.regions import FEWEST_WORDS, find_regions
from explorer.model.maps.terrain import terrain_of
from explorer.model.project.entries import Entry
from explorer.model.project.files.tensor_file import TensorFile
from explorer.model.project.project import Project
from explorer.ui.widgets.charts.cloud_view import FEW
from explorer.ui.widgets.charts.scene import Axis, Line, Scene
from explorer.ui.widgets.legend import Key


def _compile_the_rasteriser() -> None:
    from explorer.model.maps.raster import compile_kernels  # brings numba

    compile_kernels()


def project_words(
    model: Embedding,
    settings: MapSettings,
    answer: Answer | None,
    previous: WordMap | None,
    home: tuple[Project, Entry | None],
) -> Work[WordMap]:
    vectors = model.vectors
    rows = rows_in_scope(vectors, settings, answer)
    if len(rows) > FEW - 100:  # the answer may add some
        yield from uninterruptible(_compile_the_rasteriser, _("Preparing"))
    if settings.method not in TITLES:
        return word_map(vectors, settings, answer, previous)

    def make() -> Work[TensorFile]:
        positions = yield from lay_out(vectors, rows, settings)
        return TensorFile({"content": "projection"}, {"positions": positions})

    key = (model.vector, settings.method, settings.seed, settings.neighbours, rows.tobytes())
    file = yield from home[0].cached(home[1], key, make)
    positions = file.arrays["positions"].astype(np.float64)
    if len(rows) < FEWEST_WORDS:
        return WordMap(vectors, settings, rows, positions)
    regions = yield from find_regions(vectors, rows, positions)
    terrain = terrain_of(positions, regions)
    return WordMap(vectors, settings, rows, positions, regions=regions, terrain=terrain)


def colour_words(
    model: Embedding, shown: WordMap, colour: str, answer: Answer | None
) -> Colouring | None:
    if colour == "frequency":
        return colouring.by_frequency(shown.vectors, shown.rows)
    if colour == "cluster":
        return colouring.by_cluster(shown.vectors, shown.rows, shown.settings.seed)
    if colour == "similarity" and answer:
        return colouring.by_similarity(shown.vectors, shown.rows, answer)
    column = model.columns.get(colour.removeprefix("column:")) if ":" in colour else None
    title = colour.removeprefix("column:")
    return replace(colouring.by_column(column, shown.rows), title=title) if column else None


def scene_of(
    shown: WordMap,
    answer: Answer | None,
    group: Sequence[str],
    colours: Colouring | None,
    renamed: Mapping[str, str] | None = None,
) -> Scene:
    rows_of = shown.vectors.lexicon.rows
    marked = np.flatnonzero(np.isin(shown.rows, [rows_of.get(word, -1) for word in group]))
    scene = Scene(shown.positions, shown.rows, shown.vectors.words.__getitem__)
    scene = replace(scene, colouring=colours, marked=marked, axes=_axes(shown, answer))
    if shown.regions:
        scene = replace(scene, regions=shown.regions.called(renamed or {}), terrain=shown.terrain)
    if answer:
        inks = {word: "accent" for word, _score in answer.ranking}
        inks = dict.fromkeys([term.word for term in answer.terms], "") | inks
        inks |= {term.word: "highlight" for term in answer.terms}
        lit = {at: ink for word, ink in inks.items() if (at := shown.index(word)) is not None}
        places = (shown.index(word) for word, _score in answer.ranking)
        ranks = {at: rank for rank, at in enumerate(places, 1) if at is not None}
        keys = [
            Key(_("the query"), "highlight", "word"),
            Key(_("answers, by rank"), "accent", "word"),
        ]
        scene = replace(scene, lit=lit, ranks=ranks, explained=keys if lit else [])
        scene = _with_parallelogram(scene, shown, answer)
        start = shown.index(answer.terms[0].word)
        if shown.plane is None and len(answer.terms) == 1 and start is not None:
            scene = replace(scene, lines=[Line(start, at, "thread") for at in ranks])
    return scene.readied()


def _axes(shown: WordMap, answer: Answer | None) -> tuple[Axis, Axis] | None:
    if shown.plane is None:
        return None
    if shown.is_of_analogy and answer:
        title = _("cosine with {query}").format(query=format_expression(answer.terms))
        return Axis(title), Axis(_("across the analogy"))
    if shown.settings.method == "axes":
        x, y = (_word_axis(each, shown) for each in shown.settings.axes)
        return x, y
    pairs = zip(shown.settings.components, shown.plane.shares, strict=True)
    title = _("component {number} ({share:.1%})")
    x, y = (Axis(title.format(number=n, share=share)) for n, share in pairs)
    return x, y


def _word_axis(expression: str, shown: WordMap) -> Axis:
    """What is taken away lies towards the low end, and what is added towards the high."""
    terms = parse_expression(expression, shown.vectors.__contains__)
    low, high = (
        format_expression([Term(abs(weight), word) for weight, word in terms if weight * sign > 0])
        for sign in (-1, 1)
    )
    return Axis(expression, (low, high))


def _with_parallelogram(scene: Scene, shown: WordMap, answer: Answer) -> Scene:
    """a → b, and the same step from c. The best answer is near its end, seldom on it."""
    if answer.analogy is None or shown.plane is None or not answer.ranking:
        return scene
    a, b, c, best = (shown.index(word) or 0 for word in (*answer.analogy, answer.ranking[0][0]))
    end = len(shown.rows)
    lines = [Line(a, b, "arrow"), Line(c, end, "arrow"), Line(end, best, "dots")]
    lines += [Line(a, c, "dashes"), Line(b, end, "dashes")]
    ring = shown.plane.place(answer.target[None])
    keys = [*scene.explained, Key(format_expression(answer.terms), "highlight", "ring")]
    return replace(scene, corners=ring, lines=lines, shaded=[a, b, end, c], explained=keys)
