"""The map of the Documents layout: each document a point, among the topics."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from explorer.model.analyses.documents.base import DocumentAnalysis, cells_of, listing
from explorer.model.analyses.inputs import TEXT, Inputs
from explorer.model.analyses.map.choices import method_for
from explorer.model.base.language import N_, _
from explorer.model.base.progress import Work, uninterruptible
from explorer.model.documents.space import DocumentSpace
from explorer.model.embedding.vectors import Vectors
from explorer.model.maps.colouring import by_column
from explorer.model.maps.manifold import lay_out
from explorer.model.maps.projection import MapSettings, Scope, word_map
from explorer.model.maps.raster import compile_kernels, needs_kernels
from explorer.model.maps.regions import topic_regions
from explorer.model.maps.scene import FEW, Scene
from explorer.model.maps.terrain import terrain_of
from explorer.model.networks.pretrained.encoding import encoder_of
from explorer.model.project.entries import CORPUS
from explorer.model.project.layouts import kept_layout
from explorer.model.results.result import Result, ResultPart, Statement
from explorer.model.text.columns import column_title, divisions, groups_by, offers, topic_column
from explorer.model.text.corpus import DOCUMENT, Corpus
from explorer.model.text.search.browsing import whole_texts
from explorer.model.write_up import methods_paragraph

_SMOOTHINGS = 1  # more would pile the documents up under their topics' names


@dataclass(frozen=True, kw_only=True)
class DocumentMapAnalysis(DocumentAnalysis):
    """The `map` of the documents and its `caption`, with any `lassoed` ones as `documents`.

    Documents are given by their indices. Those that a tab lists are `lit`, under `title`.
    """

    name = "document-map"

    colour: str = ""  # a column, or by default the topics
    lit: tuple[int, ...] = ()
    title: str = ""
    lassoed: tuple[int, ...] = ()  # which are lit instead
    document: int | None = None  # the one that is open

    def compute(self, inputs: Inputs) -> Work[Result]:
        corpus = inputs.corpus
        space = yield from self.space(inputs)
        laying_out = partial(self._positions, inputs, space)
        positions = yield from inputs.memos[TEXT].work("positions", space, laying_out)
        colours = {"": _("Topics")} | divisions(offers(corpus))
        for name in (topic_column(corpus), DOCUMENT):
            colours.pop(name or DOCUMENT, None)
        colour = self.colour if self.colour in colours else ""

        def painting() -> Work[Scene]:
            paint = partial(_scene, corpus, space.numbers, positions, colour)
            return uninterruptible(paint, _("Colouring"))

        # Each label that is given changes the corpus, but seldom a column that is drawn.
        drawn = [corpus.added.get(name or "") for name in (topic_column(corpus), colour)]
        scene = yield from inputs.memos[TEXT].work("scene", (space, colour, drawn), painting)
        scene = replace(scene, columns=[*cells_of(corpus), *whole_texts(corpus).items()])
        marked = np.flatnonzero(np.isin(space.numbers, self.lassoed or self.lit))
        opened = np.flatnonzero(space.numbers == self.document).tolist()
        caption = _("Each dot is a document: {shown:,} of {total:,}.").format(
            shown=len(positions), total=corpus.documents
        )
        if len(marked) == 1:  # one dot would be lost among the rest
            opened, marked = [*opened, *marked.tolist()], marked[:0]
        scene = replace(scene, marked=marked, lit=dict.fromkeys(opened, "highlight"))
        parts: dict[str, ResultPart] = {"map": replace(scene, detail=caption).readied()}
        title = _("Selection") if self.lassoed else self.title
        if len(marked):
            caption = _("Lit: {title} ({count:,}).").format(title=title, count=len(marked))
        parts["caption"] = Statement(caption, _("Click one to read it."))
        if self.lassoed:
            parts["documents"] = listing(corpus, space.numbers[marked], title)
        how = _(
            "For the map, each vector was averaged with its nearest neighbours, and laid out by "
            "t-SNE (by PCA for under 40 documents)."
        )
        return Result(
            parts,
            chosen={"colour": colour},
            options={"colour": colours},
            write_methods=lambda: f"{methods_paragraph(corpus)} {space.methods} {how}",
        )

    def _positions(self, inputs: Inputs, space: DocumentSpace) -> Work[np.ndarray]:
        rows = np.arange(len(space.numbers))
        settings = MapSettings(Scope.DOCUMENTS, method_for(Scope.DOCUMENTS, len(rows)))
        words = list(map(str, rows.tolist()))
        if settings.method == "pca":
            return word_map(Vectors(words, space.vectors), settings).positions
        if len(rows) > FEW and needs_kernels(len(rows), settings.dims):
            yield from uninterruptible(compile_kernels, _("Preparing"))

        def make() -> Work[np.ndarray]:
            smoothed = yield from space.smoothed(_SMOOTHINGS)
            return (yield from lay_out(Vectors(words, smoothed), rows, settings))

        model = encoder_of(space.network).fingerprint if space.network else ""
        variant = repr((self.name, self.encoder, model, sorted(self.exclude)))
        entry = inputs.entries.get(CORPUS)
        return (yield from kept_layout(inputs.project, entry, variant, settings, rows, make))


def _scene(corpus: Corpus, numbers: np.ndarray, positions: np.ndarray, colour: str) -> Scene:
    """Return the scene with nothing lit. A point's key is its document's index."""
    scene = Scene(
        positions,
        numbers,
        corpus.document_title,
        title=_("Map"),
        noun=N_("Document"),
        exported_name=corpus.document_name,
    )
    if name := topic_column(corpus):
        regions = topic_regions(np.array(corpus.column(name), object)[numbers], positions)
        regions = replace(regions, titles=())  # they are among the columns already
        scene = replace(scene, regions=regions, terrain=terrain_of(positions, regions))
    if colour:
        colouring = by_column(groups_by(corpus, colour), numbers)
        colouring = replace(colouring, title=column_title(colour), is_a_column=True)
        scene = replace(scene, colouring=colouring)
    return scene
