"""A training played again on the map of its result."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from explorer.model.analyses.map.scenes import with_answer
from explorer.model.base.language import _
from explorer.model.base.numbers import digits
from explorer.model.embedding.expression import format_expression
from explorer.model.maps.projection import WordMap
from explorer.model.maps.replay import Moment, Replay
from explorer.model.maps.scene import Scene
from explorer.model.results.colours import Key
from explorer.model.results.result import Statement
from explorer.model.text.tokenizing.content_words import content_rows

STEPS = 20  # from one kept moment to the next
_MOST_TRAILS = 12


class ReplayFrame(NamedTuple):
    """The map at one point of its training, and what there is to say of it."""

    scene: Scene
    epoch: str
    standing: Statement  # the rank of the word that will end up first
    nearest: Statement
    caption: str


@dataclass(frozen=True, eq=False)
class Playback:
    """All that it takes to draw any point of a training at once."""

    shown: WordMap
    replay: Replay
    words: int  # in the timeline
    moments: list[Moment] | None  # None without a query, and empty if it cannot be followed
    scene: Scene  # of the map's words that the timeline has
    followed: list[int]  # the points that leave trails, when no query does

    @classmethod
    def of(
        cls, shown: WordMap, scene: Scene, replay: Replay, words: int, moments: list[Moment] | None
    ) -> "Playback":
        """Return the playback of a finished scene."""
        count = replay.positions.shape[1]
        regions = scene.regions and replace(
            scene.regions, districts=scene.regions.districts[:count]
        )
        first = Scene(
            replay.positions[-1],
            scene.keys[:count],
            scene.name,
            colouring=scene.colouring and scene.colouring.first(count),
            marked=scene.marked[scene.marked < count],
            axes=scene.axes,
            columns=scene.columns,
            regions=regions,
            frame=replay.positions[-1] if regions else np.concatenate(replay.positions[:, :500]),
        )
        names = [scene.name(key) for key in first.keys[:1000].tolist()]
        chosen = first.marked if len(first.marked) else content_rows(names, 10 * _MOST_TRAILS)[::10]
        return cls(shown, replay, words, moments, first, chosen[:_MOST_TRAILS].tolist())

    @property
    def steps(self) -> int:
        """The number of the last frame, where the first is 0."""
        return STEPS * (len(self.replay.epochs) - 1)

    def step_at(self, share: float) -> int:
        """Return the number of the frame at this share of the way."""
        return round(min(max(share, 0), 1) * self.steps)

    def at(self, share: float) -> ReplayFrame:
        """Return the frame at this share of the way."""
        replay = self.replay
        moment = self.step_at(share) / STEPS
        scene = replace(self.scene, positions=replay.at(moment))
        followed = self.followed
        nearest = Statement("")
        if self.moments:
            now, rank = self.moments[round(moment)]
            best = self.moments[-1].answer.ranking[0][0]
            scene = with_answer(scene, self.shown, now)
            places = map(self.shown.index, [*(term.word for term in now.terms), best])
            followed = [at for at in places if at is not None and at < len(scene.keys)]
            text = _(
                "“{word}” is at rank {rank:,}, and will end up first "
                "of the {count:,} most frequent words"
            )
            standing = Statement(text.format(word=best, rank=rank, count=self.words))
            heading = _("Nearest to {query}").format(query=format_expression(now.terms))
            nearest = Statement(f"{heading}:  " + "  ".join(word for word, _score in now.ranking))
        elif self.moments is None:
            standing = Statement("", _("Ask for a word or an analogy, to follow its answers."))
        else:
            text = _("Only the {count:,} most frequent words can be followed.")
            standing = Statement(text.format(count=self.words))
        past = replay.positions[: int(moment) + 1]
        scene = replace(
            scene,
            lit={**dict.fromkeys(followed, "text"), **scene.lit},
            trails={at: np.vstack([past[:, at], scene.positions[at]]) for at in followed},
            explained=[*scene.explained, Key(_("where a word has been"), "muted", "line")],
        )
        done = float(np.interp(moment, range(len(replay.epochs)), replay.epochs))
        epoch = _("Epoch {epoch} of {epochs}").format(
            epoch=digits(done, 2), epochs=digits(replay.epochs[-1], 3)
        )
        text = _("{moment}. The timeline keeps the {count:,} most frequent words, and no others.")
        return ReplayFrame(
            scene, epoch, standing, nearest, text.format(moment=epoch, count=self.words)
        )
