"""A map that has been laid out, with its colours, its tables and its caption."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from explorer.model.analyses.map import scenes, tables
from explorer.model.analyses.map.playback import Playback, ReplayFrame
from explorer.model.analyses.map.subject import Subject
from explorer.model.analyses.memo import Memo
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Work, uninterruptible
from explorer.model.embedding.queries import NEIGHBOURS
from explorer.model.maps.manifold import TITLES
from explorer.model.maps.occurrences import MOST_OCCURRENCES
from explorer.model.maps.projection import LAID_OUT, Scope, WordMap
from explorer.model.maps.replay import answers_along, replay_on
from explorer.model.maps.scene import Scene, Viewpoint
from explorer.model.results.result import Result, ResultPart, Statement
from explorer.model.results.table import Table
from explorer.model.text.lexicon import Lexicon
from explorer.model.write_up import methods_paragraph


class Painting(NamedTuple):
    """The settings of a map that move no point."""

    colour: str
    clusters: int
    axes: Sequence[str]  # on which the selected words are scored
    document: str
    documents: Sequence[str]
    replays: bool

    def while_forming(self) -> "Painting":
        """Return these settings without what each frame of a forming map would wait for."""
        return self._replace(colour="" if self.colour == "cluster" else self.colour, replays=False)


@dataclass(frozen=True, eq=False)
class MapResult(Result):
    """The result of a map. `frame` is there while a training is replayed."""

    frame: ReplayFrame | None = None


@dataclass(frozen=True, eq=False)
class Picture:
    """All of a map that is slow to work out. From where and when it is seen is still open."""

    subject: Subject
    shown: WordMap
    scene: Scene
    members: Table | None = None
    regions: Sequence[str] = ()  # the original names of those that are exactly the members
    clusters: Table | None = None
    document: tables.OpenDocument | None = None
    playback: Playback | None = None
    problem: WordscopeError | None = None  # why there is no playback

    def result(
        self,
        method: str,
        kept: float | None,
        replay: float | None,
        turn: tuple[float, float],
        viewpoint: Viewpoint | None,
    ) -> MapResult:
        """Return its parts. `method` is the one that was asked for, which may be yet to come."""
        subject = self.subject
        frame = self.playback.at(replay) if self.playback and replay is not None else None
        detail = frame.caption if frame else _caption(subject, self.shown, kept, method)
        scene = frame.scene if frame else self.scene
        parts: dict[str, ResultPart | None] = {
            "map": replace(scene, title=_("Map"), detail=detail, turn=turn, viewpoint=viewpoint),
            "members": self.members,
            "clusters": self.clusters,
        }
        if document := self.document:
            parts["document"] = Statement("\n".join(filter(None, (document.title, document.facts))))
            parts["nearest"] = document.nearest
        if frame:
            parts |= {"standing": frame.standing, "answers": frame.nearest}
        is_of_uses = self.shown.settings.scope is Scope.OCCURRENCES
        said = " · ".join(filter(None, (subject.name, detail)))
        parts["caption"] = Statement(said, _("Click one to read it.") if is_of_uses else "")
        parts["problem"] = self.problem
        origin = subject.documents.corpus if subject.documents else subject.points
        return MapResult(
            {name: part for name, part in parts.items() if part is not None},
            frame,
            cautions=subject.cautions,
            source=subject.name,
            write_methods=partial(methods_paragraph, origin),
        )


def paint(
    subject: Subject, shown: WordMap, painting: Painting, memo: Memo, before: Lexicon | None = None
) -> Work[Picture]:
    """Return the picture of a map. Its points glide from where the vocabulary `before` was."""
    document = None
    if documents := subject.documents:
        subject = subject._replace(group=painting.documents)
        if painting.document in documents.points.lexicon.rows:
            nearest = partial(documents.nearest, painting.document, NEIGHBOURS)
            answer = memo.value("nearest", (documents, painting.document), nearest)
            subject = subject._replace(answer=answer)
            document = tables.open_document(documents, answer)
    scene = yield from _scene(subject, shown, painting, memo, before)
    picture = Picture(subject, shown, scene, document=document)
    if document is None:
        picture = _with_table(picture, painting)
    if painting.replays and (timeline := subject.points.timeline):
        try:
            replay = yield from memo.work("replay", shown, partial(replay_on, shown, timeline))
        except WordscopeError as error:
            return replace(picture, problem=error.with_traceback(None))
        moments = None
        if subject.answer:
            moments = yield from answers_along(timeline, shown.vectors.lexicon, subject.answer)
        playback = Playback.of(shown, scene, replay, timeline.unit.shape[1], moments)
        return replace(picture, playback=playback)
    return picture


def _scene(
    subject: Subject, shown: WordMap, painting: Painting, memo: Memo, before: Lexicon | None
) -> Work[Scene]:
    colour = painting.colour
    answer = subject.answer if colour == "similarity" else None
    key = (
        shown.vectors,
        shown.rows.tobytes(),
        shown.settings.seed,
        colour,
        painting.clusters,
        answer,
    )
    colouring = partial(scenes.colour_points, subject, shown, colour, painting.clusters)
    colours = yield from memo.work(
        "colours", key, partial(uninterruptible, colouring, _("Colouring"))
    )
    scene = scenes.scene_of(shown, subject.answer, subject.group, colours, subject.renamed)
    return scenes.with_subject(scene, subject, scenes.former_rows(shown, before)).readied()


def _with_table(picture: Picture, painting: Painting) -> Picture:
    """A selection that is exactly a cluster or a region goes by its name."""
    scene = picture.scene
    clusters = scene.colouring if painting.colour == "cluster" else None
    if not len(scene.marked):
        return replace(picture, clusters=tables.cluster_table(clusters) if clusters else None)
    title = tables.selected_cluster(clusters, scene.marked) if clusters else ""
    regions = [] if title else tables.selected_regions(scene)
    if regions:
        title = picture.subject.renamed.get(regions[0], regions[0])
    members = tables.member_table(title or _("Selection"), scene, picture.subject, painting.axes)
    return replace(picture, members=members, regions=regions)


def _caption(subject: Subject, shown: WordMap, kept: float | None, asked: str) -> str:
    """`kept` is the share of true neighbours, once known, and `asked` is the chosen method."""
    count = len(shown.rows)
    if (documents := subject.documents) and documents.spans is not None:
        parts = [_("{count:,} occurrences.").format(count=count)]
        if count == MOST_OCCURRENCES:
            parts.append(_("They are taken evenly from all that there are."))
    elif documents:
        of = _("{shown:,} of {total:,} documents.")
        parts = [of.format(shown=count, total=documents.corpus.documents)]
    else:
        parts = [
            _("Each dot is a word: {shown:,} of {total:,}.").format(
                shown=count, total=len(shown.vectors)
            )
        ]
    if asked in TITLES and (own := shown.settings.method) not in (asked, "axes"):
        meanwhile = _("This is {shown}, until {method} is ready.")
        parts.insert(0, meanwhile.format(shown=TITLES.get(own, "PCA"), method=TITLES[asked]))
    if shown.settings.method == "tsne" and count > (most := LAID_OUT[shown.settings.dims]):
        parts.append(
            _("After the first {count:,}, each is placed by its neighbours.").format(count=most)
        )
    if kept is not None:
        keeps = _("The map keeps {share:.0%} of their ten nearest neighbours.")
        parts.append(keeps.format(share=kept))
    if subject.group:
        parts.append(_("Selected: {count:,}.").format(count=len(subject.group)))
    if (answer := subject.answer) and answer.analogy and answer.ranking and shown.plane:
        parts.append(_("An arrow is the step from word to word, and the ring is where it lands."))
    return " ".join(parts)
