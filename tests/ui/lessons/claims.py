"""What each step of each lesson says, as a check of the results that it shows.

A key is a step's number; with "?", it is after its question has been answered.
"""

import numpy as np

from explorer.model import StepAnalysis, run
from explorer.model.base.language import _, language
from explorer.model.base.scripts import simplified
from explorer.model.lessons.points import part_named


class Scene:
    def __init__(self, window):
        self.workspace = window.workspace
        self.at = window.workspace.inspection.cursor
        self.found = getattr(window.player.view, "result", None)
        self.query = window.query.result
        # Step details is hidden unless the step points at it.
        self.step = self.at and run(StepAnalysis().run(window.workspace.inputs(StepAnalysis.uses)))
        self.map = window.map.map
        self.w = window

    def own(self, english, chinese):
        return english if language() == "en" else chinese

    def shown(self, kind):
        return self.found[part_named(self.found, kind)]

    def column(self, at):
        values = self.shown("table").columns[at].values
        return [simplified(value) if isinstance(value, str) else value for value in values]

    @property
    def cells(self):
        return self.shown("figure").values

    @property
    def result(self):
        return self.found.answer

    @property
    def answers(self):
        return list(self.query["answers"].columns[0].values) if self.query else []

    @property
    def predicted(self):
        return self.step["prediction"].columns[0].values[0]

    @property
    def token(self):
        return simplified(self.at.track.tokens[self.at.step])

    @property
    def country(self):
        return list(map(simplified, self.at.track.tokens)).index(self.own("france", "法国"))

    def lit(self, gate):
        """The gate's value, if it is the one that is lit in the diagram and in the equations."""
        equations = self.step["equations"]
        assert self.found["cell"].stage == gate == equations.lines[equations.lit].symbols[0]
        return self.found["cell"].values[gate]

    def drawn_length(self, style):
        """The length on the map of the first line of this style."""
        scene = self.w.map.cloud.scene
        line = next(line for line in scene.lines if line.style == style)
        return np.linalg.norm(scene.positions[line[0]] - scene.positions[line[1]])

    def gate(self, name):
        return self.at.track.layers[0][name]

    def curve(self, plot, model):
        assert plot in self.found.figures
        return np.array(self.workspace.experiment.plots[plot][model].y)

    def is_ready_made(self):
        return _("These results came with the program.") in self.found["caption"].text


def one_hot_is_named(s):
    grid = s.shown("figure")
    return all(
        grid.columns[row.argmax()].endswith(word)
        for row, word in zip(grid.values, grid.rows, strict=True)
    )


def cat_is_nearer_to_dog(s):
    name = _(s.own("English Wikipedia", "Chinese Wikipedia"))
    distances = s.shown("table").to_dict()[name]
    return distances[0] < min(distances[1:])


def the_row_is_picked(s):
    drawn = s.found["diagram"]
    v = s.workspace.model.vectors[s.own("cat", "猫")]
    return np.array_equal(drawn.w[drawn.centre], v) and np.allclose(drawn.scores, drawn.u @ v, 1e-4)


def the_cosine_is_worked_out(s):
    a, b = s.found["pair"].values
    cosine = a @ b / np.linalg.norm(a) / np.linalg.norm(b)
    is_parted = s.cells[0, 1] > s.cells[0, 2] + 0.2 and s.cells[3, 4] > s.cells[3, 5]
    return is_parted and len(a) == 16 and abs(float(s.result) - cosine) < 1e-3


def the_neighbour_is_pulled(s):
    update = s.found.update
    moved = update.dots_after - update.dots
    return moved[0] > 0 > moved[1:].max() and update.loss_after < update.losses.sum() - 0.001


def ratios_fall(s):
    ratios = s.column(5)
    return min(ratios[:2]) > 4 and 0.5 < ratios[2] < 2 and 0 < max(ratios[3:]) < 0.25


def frequent_pairs_fit(s):
    dots = s.found["fit"].series[0]
    misses = np.abs(dots.x - dots.y)
    return misses[dots.x > 4].mean() < misses[dots.x < 2].mean() / 2


def way_back(s):
    """Each line of the chart, as a share for each token that it reaches."""
    return [dict(zip(each.x, each.y, strict=True)) for each in s.found["chart"].series]


def one_dwindles_and_one_arrives(s):
    rnn, lstm, by_f = (line[s.country] for line in way_back(s))
    return rnn < 1 / 50 and lstm > 0.9 and 0.35 < by_f < 0.75


def the_shut_gate_ends_the_direct_path(s):
    whole, by_f = way_back(s)
    return min(by_f) == s.at.step and whole[s.country] < 0.3 * whole[s.at.step]


def the_memory_hands_it_on(s):
    cell, f = s.found["cell"], s.gate("f")[s.at.step, s.at.unit]
    return (
        cell.stage == "c" and f > 0.9 and np.isclose(cell.values["c_before"], f * cell.values["c"])
    )


def the_target_gains(s):
    _target, before, after = s.found["predictions"].columns
    return after.values[0] > before.values[0]


def the_update_helps(s):
    (target,) = s.found["predictions"].columns[0].values
    return simplified(target) == s.own("German", "德语") and the_target_gains(s)


def the_gradient_falls_evenly(s):
    logs = np.log(s.curve("before", "rnn"))
    return np.corrcoef(logs, range(len(logs)))[0, 1] < -0.99 and logs[-1] < -40


def forgetting_loses_the_country(s):
    before, after = (each.output_names()[-1] for each in (s.at.original, s.at.trace))
    return not s.gate("f")[s.at.step].any() and after != before == s.own("French", "法语")


def length_matters_without_attention(s):
    without, along = (s.curve("exact", each) for each in ("none", "general"))
    return without[0] > 0.5 > 0.1 > without[-1] and along.min() > 0.9 and s.is_ready_made()


def the_king_gets_the_most(s):
    best = s.column(0)[np.argmax(s.column(2))]
    return best == s.own("king", "国王") and not np.triu(s.found["map"].values, 1).any()


def the_cut_shows_and_misleads(s):
    flow = s.shown("figure")
    (cut,) = np.flatnonzero(flow.attention.cuts[-1])
    is_wrong = flow.predictions.labels[-1][0] == s.predicted == s.own("she", "她")
    return is_wrong and not flow.opened and simplified(flow.tokens[cut]) == s.own("king", "国王")


def senses_follow_the_sentences(s):
    points = s.w.map.subject.points
    (senses, *_others) = points.columns.values()
    uses = s.w.map.finder.placed.read.uses
    cues = s.own(("swam", "rowed", "waded", "sailed"), ("投资", "参观", "采访", "调查"))
    pairs = {
        (sense, any(cue in e.left for cue in cues))
        for sense, e in zip(senses, uses.lines, strict=True)
    }
    return len(pairs) == len(set(senses)) == 2


def the_number_falls_on_the_answer(s):
    low, high = s.found.draws[0].token.span
    return s.workspace.network.cell == "lstm" and low <= s.found["draw"].number < high


CLAIMS = {
    "01-one-hot": {
        "1": one_hot_is_named,
        "2": lambda s: (
            len(s.shown("table").columns) == 2 and np.allclose(s.column(1), [2**0.5] * 3)
        ),
        "3": cat_is_nearer_to_dog,
    },
    "02-tfidf": {
        "1": lambda s: s.workspace.corpus.documents == 3,
        "1?": lambda s: s.result == "0" and (s.column(1)[0], s.column(4)[0]) == (2, 3),
        "2": lambda s: s.column(0)[1] == s.own("cat", "猫") and s.result == "0.4055",
        "3": lambda s: s.workspace.corpus.documents > 200 and len(s.column(0)) > 3,
    },
    "03-skip-gram": {
        "1": lambda s: s.workspace.corpus.documents == 12_000 and s.workspace.model.timeline,
        "2": lambda s: not s.answers,
        "2?": lambda s: s.answers[0] == s.own("dog", "狗"),
        "3": the_cosine_is_worked_out,
        "4": the_row_is_picked,
        "5": lambda s: (
            s.column(0)[s.shown("table").marked] == s.own("pet", "宠物")
            and len(s.column(2)) == len(s.workspace.model.lexicon.words)
            and np.isclose(sum(s.column(2)), 1)
        ),
        "6": lambda s: s.column(3) == [0.5] * len(s.column(0)) > [0.5] * 3,
        "7": the_neighbour_is_pulled,
    },
    "04-arithmetic": {
        "1": lambda s: not s.answers,
        "1?": lambda s: s.answers[0] == s.own("queen", "女王") and s.map.is_of_analogy,
        "2": lambda s: s.answers[0] == s.own("queen", "母亲"),
        "3": lambda s: s.answers and s.own("kitten", "女王") not in s.answers,
        "4": lambda s: s.answers[0] == s.own("berlin", "女王"),
        "5": lambda s: s.answers[0] == s.own("queen", "母亲"),
        "5?": lambda s: (
            s.answers[:2] == s.own(["king", "queen"], ["父亲", "母亲"])
            and s.drawn_length("dashes") < s.drawn_length("arrow")
        ),
    },
    "05-atlas": {
        "1": lambda s: len(s.w.map.cloud.name_boxes()) >= 10 and 0.28 < s.w.map.stages.kept < 0.42,
        "2": lambda s: s.map.settings.method == "tsne" and len(s.answers) > 10,
        "3": lambda s: s.map.settings.method == "pca" and s.w.map.stages.kept < 0.03,
        "4": lambda s: s.map.settings.method == "tsne",
    },
    "06-subwords": {
        "1": lambda s: s.w.query.notice.isVisible() and not s.answers,
        "2": lambda s: s.workspace.model.subwords and not s.answers,
        "2?": lambda s: s.answers[0] == s.own("steam", "火箭") and "pieces" in s.query.tables,
        "3": lambda s: s.own({"car", "pet"}, {"狗", "热气"}) & set(s.answers),
    },
    "07-cooccurrence": {
        "1": lambda s: s.cells[1].tolist() == [1, 0, 1, 0],
        "1?": lambda s: s.result == "0.5",
        "2": lambda s: s.cells[0].max() < 1.5 < min(s.cells[[1, 3, 5], [2, 4, 6]]),
        "3": lambda s: s.column(5)[0] > 4 and 0 < s.column(5)[1] < 0.25 < s.column(5)[2] < 2,
        "4": ratios_fall,
    },
    "08-glove": {
        "1": lambda s: s.result == f"{0.25**0.75:.3f}",
        "2": lambda s: s.result == "1.000",
        "2?": lambda s: s.result == "0.178",
        "3": frequent_pairs_fit,
        "4": lambda s: s.result == f"{np.log(round(s.column(1)[0])):.4f}",
        "5": lambda s: abs(s.column(1)[6]) < 0.1 and s.column(2)[-1] < s.column(1)[-1] - 1,
    },
    "09-rnn": {
        "1": lambda s: (s.at.trace.network.cell, s.at.step) == ("rnn", 0),
        "2": lambda s: s.at.step == s.country and abs(s.found["cell"].values["h_x"]) > 0.1,
        "3": lambda s: s.predicted == s.own("French", "法语") and s.cells.std() > 0.3,
        "3?": lambda s: s.predicted == s.own("Japanese", "日语"),
        "4": lambda s: s.predicted != s.own("French", "法语"),
    },
    "09-the-backward-pass": {
        "1": lambda s: s.step["equations"].lines[0].value == s.at.gradients.loss > 3,
        "2": lambda s: s.found["cell"].is_backward,
        "3": the_memory_hands_it_on,
        "4": lambda s: "W_f[" in s.found["chart"].title and s.found["chart"].series[0].y.any(),
        "5": the_update_helps,
    },
    "10-vanishing-gradients": {
        "1": one_dwindles_and_one_arrives,
        "2": the_shut_gate_ends_the_direct_path,
        "3": lambda s: way_back(s)[0][s.country] > 20,
        "4": lambda s: not the_target_gains(s),
        "5": lambda s: " × " in s.found["formula"].values["rate"] and the_target_gains(s),
        "6": lambda s: (
            s.curve("accuracy", "rnn")[-1] < 0.2
            and min(s.curve("accuracy", e).min() for e in ("lstm", "gru", "transformer")) > 0.95
            and s.is_ready_made()
        ),
        "7": the_gradient_falls_evenly,
    },
    "11-lstm": {
        "1": lambda s: s.token == s.own("music", "音乐") and s.lit("f") > 0.9,
        "2": lambda s: (
            s.at.step == s.country and s.lit("i") > s.gate("i")[s.country + 4, s.at.unit]
        ),
        "3": lambda s: 0 < s.lit("o") < 1,
        "4": forgetting_loses_the_country,
    },
    "12-gru": {
        "1": lambda s: 0 < s.lit("z") < 1,
        "2": lambda s: 0 < s.lit("r") < 1,
        "3": lambda s: s.cells.mean(axis=0).argmax() == s.country and np.median(s.cells) < 0.1,
    },
    "13-bottleneck": {
        "1": lambda s: s.found["diagram"].alpha.sum() > 0.99,
        "2": length_matters_without_attention,
    },
    "14-attention": {
        "1": lambda s: s.predicted == "我" and s.step["equations"].lines[1].symbols[0] == "α",
        "2": lambda s: s.found["diagram"].outputs[6] == "书",
        "2?": lambda s: s.column(0)[np.argmax(s.column(2))] == "book",
        "3": lambda s: np.allclose(s.cells[1:-1].sum(axis=0), s.cells[-1]),
        "4": lambda s: (
            s.column(0)[s.column(2).index(1)] == "book"
            and s.at.trace.output_names() != s.at.original.output_names()
        ),
        "5": lambda s: len(s.found["tree"].branches) > 20,
    },
    "15-transformer": {
        "1": lambda s: s.predicted == s.own("he", "他") and s.at.trace.network.layers == 1,
        "1?": lambda s: s.predicted == s.own("she", "她"),
        "2": lambda s: s.shown("table").columns[1].title == "Q·Kᵀ",
        "3": the_king_gets_the_most,
        "4": the_cut_shows_and_misleads,
    },
    "16-meaning-in-context": {
        "1": lambda s: s.cells[0, 1:].max() < 0.75 < min(s.cells[1, 2], s.cells[3, 4]),
        "2": senses_follow_the_sentences,
        "3": lambda s: (
            s.predicted
            in s.own(("among", "under", "where", "covered"), ("公司", "手机", "股价", "员工"))
        ),
    },
    "17-tokens": {
        "1": lambda s: s.result == s.own("27", "45"),
        "2": lambda s: s.own("Merge 1: “h” + “e”", "‹E3 80›") in s.found["merge"].text,
        "3": lambda s: int(s.result) > s.own(12, 15),
        "3?": lambda s: (
            s.result == s.own("6", "5")
            and s.own("␣garden", "走进了大厅") in s.found["tokens"].tokens
        ),
        "4": lambda s: (
            int(s.result) > 5 and s.own("␣strawberry", "蜘") not in s.found["tokens"].tokens
        ),
        "5": lambda s: s.column(3)[0] < s.column(3)[1] == s.column(2)[1] == 3 * s.column(1)[1],
        "6": lambda s: s.column(3)[0] > 3 * s.column(3)[1],
        "7": lambda s: s.w.byte_pairs.settings.model is None and bool(s.found["tokens"].tokens),
    },
    "18-chat-model": {
        "1": the_number_falls_on_the_answer,
        "2": lambda s: s.result != s.column(1)[0] == s.own("garden", "广场"),
        "2?": lambda s: s.found["draw"].spans == [(0, 1)] and s.result == s.column(1)[0],
        "3": lambda s: (
            (kept := s.found.draws[0].within_top_p) < s.found.draws[0].within_top_k == 7
            and sum(s.column(4)[: kept - 1]) < 0.9 <= sum(s.column(4)[:kept])
        ),
        "4": lambda s: (
            s.result == s.column(1)[2] and s.found["picked"].text[-4:] != s.found["drawn"].text[-4:]
        ),
        "5": lambda s: (
            set(s.column(1)[:2]) == s.own({"he", "she"}, {"他", "她"}) and s.column(3)[1] > 0.35
        ),
        "6": lambda s: s.result == s.own("he", "他") and s.column(3)[0] > 0.95,
        "7": lambda s: (
            53_000 < s.workspace.network.parameters < 55_000
            and s.found.is_finished
            and any(s.found["prompt"].unknown)
        ),
        "8": lambda s: s.workspace.network.is_transformer and bool(s.found.figures),
        "9": lambda s: s.found["answer"].tokens[-1] == "<end>" and not s.found.has_template,
    },
}
