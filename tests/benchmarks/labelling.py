"""The accuracy from a few labels, and whether the stated interval holds it. Then the speed."""

import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

from explorer import model as ws
from explorer.model.documents.labelling.features import features_of
from explorer.model.documents.labelling.labels import Labels
from explorer.model.documents.labelling.learning import learn
from explorer.model.documents.labelling.offers import find_copies, next_offer
from explorer.model.documents.space import document_space
from explorer.model.text.readers.file_sources import Files
from tests.benchmarks.measuring import parser_with_data, report

# The file, its encoder, and the number of labels
SETS = {
    "news": ("zh-news-titles.tsv", "paraphrase-multilingual-MiniLM-L12-v2", 200),
    "banking": ("en-banking.csv", "all-MiniLM-L6-v2", 385),
}
LESSONS = 20  # how often the classifier learns again while it chooses the documents


class Study:
    """A corpus whose true labels are known, with what every seed shares."""

    def __init__(self, space):
        self.space = space
        self.corpus = space.corpus
        self.truth = np.array(self.corpus.column(self.corpus.columns[0]), object)
        self.features = ws.run(features_of(space))
        self.copies = ws.run(find_copies(self.corpus))

    def learn(self, labels):
        return ws.run(learn(self.space, self.features, labels, self.copies))

    def at_random(self, count, seed):
        given = np.full(len(self.truth), "", object)
        rows = np.random.default_rng(seed).choice(len(given), count, replace=False)
        given[rows] = self.truth[rows]
        return Labels(self.corpus, "label", given)

    def as_offered(self, count, seed):
        labels, margins = Labels.of(self.corpus), None
        for step in range(count):
            if step % (count // LESSONS) == 0 and len(labels.classes) > 1:
                margins = self.learn(labels).margins
            offer = next_offer(labels, self.copies, margins, seed)
            labels = labels.with_label(offer, self.truth[offer.document])
        return labels

    def outcome(self, labels):
        """Return the accuracy on the rest, the stated one, its interval and the confidence."""
        labelling = self.learn(labels)
        rest = labels.cells == ""
        accuracy = (np.array(labelling.labels, object) == self.truth)[rest].mean()
        scores = labelling.scores
        return accuracy, scores["accuracy"], *scores["interval"], labelling.confidence[rest].mean()


def read(path):
    return ws.run(ws.read_corpus(Files((path,)), ws.CorpusSettings(text_column="text")))


def accuracy(name, study, count, seeds):
    for way, choose in (("random", study.at_random), ("offered", study.as_offered)):
        outcomes = [study.outcome(choose(count, seed)) for seed in range(seeds)]
        true, stated, low, high, confidence = np.transpose(outcomes)
        report(
            f"{name}, {way}",
            f"accuracy {true.mean():.1%}, stated {stated.mean():.1%}, "
            f"confidence {confidence.mean():.1%}; the interval is at most "
            f"{100 * (high - low).max():.1f} points wide, and holds for "
            f"{((low <= true) & (true <= high)).sum()} of {seeds} seeds",
        )


def speed(name, study, counts):
    for count in counts:
        labels = study.at_random(count, 0)
        started = time.perf_counter()
        study.learn(labels)
        report(f"{name}, {count:,} labels", f"{time.perf_counter() - started:.2f} s")


def enlarged(study, folder, size=100_000):
    """Return a study of documents that are each two of the same class, joined."""
    random = np.random.default_rng(0)
    texts = [" ".join(study.corpus.document_text(at).split()) for at in range(len(study.truth))]
    members = {label: np.flatnonzero(study.truth == label) for label in Counter(study.truth)}
    lines = ["label\ttext"]
    for label in random.choice(study.truth, size):
        text = " ".join(texts[at] for at in random.choice(members[label], 2))
        lines.append(f"{label}\t{text}".replace('"', ""))
    (path := Path(folder, "large.tsv")).write_text("\n".join(lines), "utf-8")
    return Study(ws.run(document_space(read(path))))


def main():
    parser = parser_with_data(__doc__)
    parser.add_argument("--models", type=Path, help="the folder that holds the two encoders")
    parser.add_argument("--seeds", type=int, default=100, help="0 measures only the speed")
    arguments = parser.parse_args()
    for name, (file, encoder, count) in SETS.items():
        corpus = read(arguments.data / "labelled" / file)
        networks = {"words": None}
        if arguments.models:
            networks["encoder"] = ws.run(ws.load_network(arguments.models / encoder))
        for reader, network in networks.items():
            study = Study(ws.run(document_space(corpus, network=network)))
            if arguments.seeds:
                accuracy(f"{name}, {reader}", study, count, arguments.seeds)
            speed(f"{name}, {reader}", study, [count])
    with tempfile.TemporaryDirectory() as folder:
        speed("100,000 documents", enlarged(study, folder), [385, 1500, 5000, 50_000])


if __name__ == "__main__":
    main()
