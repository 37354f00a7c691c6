"""The map: words, documents or one word's occurrences as points on a plane or in space."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from explorer.model.analyses.analysis import Analysis
from explorer.model.analyses.inputs import ANSWER, LIBRARY, Inputs, NothingToAnalyseError
from explorer.model.analyses.map.choices import (
    colours_for,
    is_in_training,
    method_for,
    scopes_for,
    usual_axes,
    vocabulary_size,
)
from explorer.model.analyses.map.documents import DocumentRequest, place_documents
from explorer.model.analyses.map.layout import project
from explorer.model.analyses.map.picture import MapResult, Painting, Picture, paint
from explorer.model.analyses.map.subject import document_subject, word_subject
from explorer.model.analyses.memo import Memo
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.progress import Work
from explorer.model.base.settings import Option, setting
from explorer.model.embedding.queries import Answer
from explorer.model.maps.manifold import TITLES
from explorer.model.maps.nearest import neighbours_kept
from explorer.model.maps.projection import MapSettings, Scope
from explorer.model.maps.regions import FEWEST_WORDS
from explorer.model.maps.scene import FIRST_TURN, Viewpoint
from explorer.model.project.entries import CORPUS, EMBEDDING, NETWORK
from explorer.model.results.result import Result
from explorer.model.text.typed_words import words_in

_SCOPE = Option(str, N_("What to show"), choices={str(scope): str(scope) for scope in Scope})
_METHOD = Option(str, N_("Projection"), choices={"pca": "PCA", **TITLES, "axes": N_("Word axes")})
_NEIGHBOURS = Option(
    int,
    N_("Neighbours"),
    N_("t-SNE's perplexity, or UMAP's neighbours. More keep more of the overall shape."),
    limits=(2, 200),
)


@dataclass(frozen=True, kw_only=True)
class MapAnalysis(Analysis):
    """A map of words, of documents, or of the occurrences of `word`, as `scope` says.

    Its parts are the `map` and its `caption`. Beside it may stand a table of the selected
    `members` or of the `clusters`, or else the open `document` and its `nearest`. A replay adds the
    `standing` of the best answer and the `answers` of that moment.
    """

    name = "map"
    uses = (EMBEDDING, CORPUS, NETWORK, ANSWER, LIBRARY)
    resets: ClassVar = {"word": ("document", "documents")}

    scope: str = setting("frequent", _SCOPE)
    method: str = setting("pca", _METHOD)
    # Each of these two overrules the scope and the method.
    automatic: bool = False  # the atlas of the vocabulary, wherever there is one to make
    analogy: bool = False  # the query alone, since among many words its shape would be a sliver
    dims: int = setting(2, Option(int, N_("Dimensions"), limits=(2, 3)))
    components: tuple[int, ...] = (1, 2, 3)
    axes: tuple[str, ...] = ("", "", "")  # sums of words; an empty one stands for a usual one
    seed: int = setting(1, Option(int, N_("Seed"), limits=(0, 999_999)))
    neighbours: int = setting(30, _NEIGHBOURS)
    isolated: tuple[str, ...] = ()
    colour: str = ""  # or frequency, cluster, similarity, or column: and a column's name
    clusters: int = setting(8, Option(int, N_("Number of clusters"), limits=(2, 200)))
    document: str = ""  # the title of the one that is open
    documents: tuple[str, ...] = ()  # the titles of those that are selected
    word: str = ""
    layer: int | None = None  # counted from 1
    senses: int = setting(1, Option(int, N_("Senses"), limits=(1, 12)))  # 1 finds their number
    replay: float | None = None  # the share of the training that has been played
    turn: tuple[float, float] = FIRST_TURN
    # A centre and the pixels to a unit, in a window of `viewport` pixels. None shows all points.
    viewpoint: tuple[tuple[float, ...], float] | None = None
    viewport: tuple[int, int] = (760, 520)

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("components", "axes"):
            given = getattr(self, name)[:3]
            object.__setattr__(self, name, (*given, *getattr(MapAnalysis, name)[len(given) :]))

    @property
    def is_of_documents(self) -> bool:
        """Whether its scope is one of documents or of occurrences, and not of words."""
        return Scope(self.scope).is_of_documents

    def compute(self, inputs: Inputs) -> Work[Result]:
        settings = self.resolved(inputs)
        if self.is_of_documents and settings.automatic and not self.automatic:
            self.request(inputs)  # which names a missing item
            raise WordscopeError(_("This map needs a pretrained model."))
        if settings.is_of_documents:
            placed = yield from place_documents(settings.request(inputs), inputs)
            subject = document_subject(inputs, placed)
        else:
            subject = word_subject(inputs)
        shown = yield from project(subject, settings.layout(inputs), inputs.project)
        picture = yield from paint(subject, shown, settings.painting(), Memo())
        kept = yield from neighbours_kept(shown.vectors, shown.rows, shown.positions)
        return settings.result_of(picture, kept)

    def resolved(self, inputs: Inputs) -> Self:
        """Return these settings with all that is automatic, or not possible, decided."""
        scope, method, automatic = self.scope, self.method, self.automatic
        if scope not in scopes_for(inputs, has_isolated=bool(self.isolated)):
            automatic = automatic or scope != Scope.ALL
            scope = Scope.MOST
        if self.analogy:
            scope, method = Scope.QUERY, "pca"
        elif automatic:
            has_atlas = vocabulary_size(inputs) >= FEWEST_WORDS and not is_in_training(inputs)
            scope, method = (Scope.MOST, "tsne") if has_atlas else (Scope.FREQUENT, "pca")
        elif method == "axes" and self.is_of_documents:
            method = "pca"
        colours = colours_for(inputs, Scope(scope), method)
        most = max(inputs.embedding.vectors.dim if EMBEDDING in inputs.items else 0, 3)
        settings = replace(
            self,
            scope=scope,
            method=method,
            automatic=automatic,
            colour=self.colour if self.colour in colours else next(iter(colours)),
            components=tuple(min(max(number, 1), most) for number in self.components),
        )
        if scope == Scope.OCCURRENCES:
            layers = inputs.network.layers
            usual = -(-3 * layers // 4)  # the last ones turn to the task
            return replace(settings, layer=min(max(self.layer or usual, 1), layers))
        if settings.is_of_documents:
            return settings
        return replace(settings, document="", documents=(), word="")

    # The stages of `compute`, for resolved settings. The window redoes only those that change.

    def request(self, inputs: Inputs) -> DocumentRequest:
        """Return what decides the points of a map of documents or occurrences."""
        scope = Scope(self.scope)
        corpus = inputs.corpus.as_read  # a new column moves no point
        if scope is Scope.DOCUMENTS:
            return DocumentRequest(scope, corpus)
        if scope is Scope.DOCUMENT_VECTORS:
            return DocumentRequest(scope, corpus, inputs.embedding.vectors)
        request = DocumentRequest(scope, corpus, inputs.network)
        if scope is Scope.DOCUMENT_MEANINGS:
            return request
        if not (word := self.word.strip()):
            message = _("Above, type a word of the corpus that has several meanings.")
            raise NothingToAnalyseError(message)
        senses = self.senses if self.senses > 1 else 0
        return request._replace(word=word, layer=self.layer or 1, senses=senses)

    def layout(self, inputs: Inputs) -> MapSettings:
        """Return what decides the points' places, with defaults for all that the method ignores."""
        scope = Scope(self.scope)
        isolated = self.isolated if scope is Scope.ISOLATED else ()
        layout = MapSettings(scope, self.method, isolated=isolated, dims=self.dims)
        if self.method == "pca":
            return replace(layout, components=self.components[: self.dims])
        if self.method == "axes":
            pairs = zip(self.axes, usual_axes(inputs.embedding.lexicon), strict=True)
            axes = tuple(typed.strip() or usual for typed, usual in pairs)
            return replace(layout, axes=axes[: self.dims])
        if is_in_training(inputs) and not scope.is_of_documents:
            return MapSettings()  # a slow layout could not keep up
        return replace(layout, seed=self.seed, neighbours=self.neighbours)

    def painting(self) -> Painting:
        """Return what decides the colours, and what stands beside the map."""
        replays = self.replay is not None
        return Painting(
            self.colour, self.clusters, self.axes, self.document, self.documents, replays=replays
        )

    def result_of(self, picture: Picture, kept: float | None) -> MapResult:
        """Return a picture as it is looked at. `kept` is the share of true neighbours, if known."""
        viewpoint = None
        if self.viewpoint and len(self.viewpoint[0]) == picture.scene.dims:
            viewpoint = Viewpoint(*self.viewpoint, self.viewport)
        return picture.result(self.method, kept, self.replay, self.turn, viewpoint)

    # How the settings follow what a person does

    def showing(self, scope: str, method: str) -> Self:
        """Return these settings with a scope and a method that nothing overrules."""
        return replace(self, scope=scope, method=method, automatic=False, analogy=False)

    def with_method(self, method: str, inputs: Inputs) -> Self:
        """Return these settings with another method, and a scope that suits it."""
        scope = Scope(self.resolved(inputs).scope)
        is_few = method in TITLES and scope in (Scope.FREQUENT, Scope.QUERY)
        needs_words = method == "axes" and scope.is_of_documents
        return self.showing(Scope.MOST if is_few or needs_words else scope, method)

    def with_scope(self, scope: Scope, inputs: Inputs) -> Self:
        """Return these settings with another scope, and a method that suits it."""
        before = self.resolved(inputs)
        method = before.method
        if scope is Scope.OCCURRENCES or (scope.is_of_documents and not before.is_of_documents):
            method = method_for(scope, inputs.corpus.documents)
        return self.showing(scope, "pca" if scope is Scope.QUERY and method in TITLES else method)

    def isolating(self, words: list[str], inputs: Inputs) -> Self:
        """Return the settings of a map of these words alone."""
        method = self.resolved(inputs).method
        method = "pca" if method in TITLES and len(words) < FEWEST_WORDS else method
        return replace(self, isolated=tuple(words)).showing(Scope.ISOLATED, method)

    def after_query(self, answer: Answer | None, inputs: Inputs) -> Self:
        """Return these settings after a new query. An analogy gets its own plane."""
        now = self.resolved(inputs)
        is_free = now.method != "axes" and not now.is_of_documents and self.viewpoint is None
        return replace(self, analogy=bool(answer and answer.analogy and is_free))

    def after_cancelling(self, before: MapSettings) -> Self:
        """Return the settings of the map before this slow one, or of PCA if that was as slow."""
        if before.method != self.method and before.scope.is_of_documents == self.is_of_documents:
            return self.showing(before.scope, before.method)
        return self.showing(self.scope if self.is_of_documents else Scope.FREQUENT, "pca")

    def for_new_vectors(self, inputs: Inputs) -> Self:
        """Return these settings once other vectors are in view. UMAP never starts unasked."""
        known = inputs.embedding.lexicon.rows if EMBEDDING in inputs.items else {}
        settings = self if all(w in known for w in self.isolated) else replace(self, isolated=())
        if is_in_training(inputs):
            axes = (axis if all(w in known for w in words_in(axis)) else "" for axis in self.axes)
            settings = replace(settings, axes=tuple(axes))
        if self.is_of_documents:
            is_unfit = is_in_training(inputs)
        else:
            is_few = len(known) < FEWEST_WORDS
            is_unfit = self.method == "umap" or (self.method == "tsne" and is_few)
        return replace(settings, automatic=self.automatic or is_unfit)

    def with_saved(self, saved: Mapping[str, Any]) -> Self:
        """A saved map is automatic only if it says so, and then a query's scope is an analogy's."""
        is_analogy = bool(saved.get("automatic")) and saved.get("scope") == Scope.QUERY
        implied = {"automatic": False, "analogy": is_analogy} if saved else {}
        return super().with_saved({**implied, **saved})

    def to_json(self) -> dict[str, Any]:
        """Return the value of every field that has one."""
        return {name: value for name, value in vars(self).items() if value is not None}
