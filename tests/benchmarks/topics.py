"""Topics beside BERTopic, NMF and LDA, and their speed among 100,000 documents.

WORDSCOPE_MODELS names the folder that holds the two encoders. BERTopic is no dependency of the
project. Install it elsewhere, and name that folder in PYTHONPATH:

    python -m pip install --no-deps --target PEERS bertopic hdbscan plotly narwhals
"""

import lzma
import os
import tempfile
import time
from itertools import islice
from pathlib import Path

import numpy as np
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.metrics import adjusted_mutual_info_score

from explorer import model as ws
from explorer.model.documents.search import similar_to_document, similar_to_text
from explorer.model.documents.space import document_space, encode_documents
from explorer.model.documents.topics import topic_model
from explorer.model.text.tokenizing.content_words import has_content
from tests.benchmarks.measuring import chosen_parts, report, wordscope

SEEDS = range(1, 6)
PEER_SEEDS = SEEDS[:3]  # for BERTopic and LDA, which are slow
MANY = 100_000
QUERIES = ("the king was defeated in battle", "stars and planets", "they lost my suitcase")


def timed(call, *arguments):
    started = time.perf_counter()
    return call(*arguments), time.perf_counter() - started


def measure(name, classes, find, seeds=SEEDS):
    """Report the AMI over all documents, those left out being one group. Return the seconds."""
    labels, times = zip(*(timed(find, seed) for seed in seeds), strict=True)
    scores = [adjusted_mutual_info_score(classes, own) for own in labels]
    agreement = np.mean([adjusted_mutual_info_score(labels[0], own) for own in labels[1:]])
    text = (
        f"AMI {np.mean(scores):.3f} ({min(scores):.3f} to {max(scores):.3f}, {len(seeds)} seeds), "
        f"between seeds {agreement:.2f}, {np.mean([own.max() + 1 for own in labels]):.0f} topics, "
        f"{np.mean(np.array(labels) < 0):.0%} left out, {np.median(times):.2f} s"
    )
    report(name, text)
    return np.median(times)


def compare(name, path, column, encoder):
    from bertopic import BERTopic
    from umap import UMAP

    corpus = ws.run(ws.read_corpus(path, ws.CorpusSettings(text_column="text")))
    classes = corpus.column(column)
    count = len(set(classes))
    network = ws.run(ws.load_network(Path(os.environ["WORDSCOPE_MODELS"]) / encoder))
    encoded, seconds = timed(ws.run, encode_documents(network, corpus))
    report(f"{name}, encoding", f"{corpus.documents:,} documents in {seconds:.1f} s")
    tokens = map(corpus.lexicon.tokenizer.tokenize, map(corpus.document_text, range(len(classes))))
    texts = [" ".join(filter(has_content, own)) for own in tokens]
    counts = CountVectorizer(analyzer=str.split, min_df=2).fit_transform(texts)

    def ours(seed, *encoding):
        space = ws.run(document_space(corpus, (), *encoding))
        return ws.run(ws.run(topic_model(space, seed)).topics(count)).of_documents

    def bertopic(seed):
        """Its own defaults, with a seed. It is asked to merge down to the number of classes."""
        umap = UMAP(15, 5, "cosine", min_dist=0.0, low_memory=False, random_state=seed)
        model = BERTopic(language="multilingual", umap_model=umap, nr_topics=count + 1)
        return np.array(model.fit_transform(texts, encoded)[0])

    def nmf(seed):
        weights = TfidfTransformer().fit_transform(counts)
        return NMF(count, random_state=seed, max_iter=500).fit_transform(weights).argmax(axis=1)

    def lda(seed):
        model = LatentDirichletAllocation(count, random_state=seed)
        return model.fit_transform(counts).argmax(axis=1)

    # Times are medians, so the first run's compiling counts for neither side.
    measure(f"{name}, by words", classes, ours)
    own = measure(f"{name}, by the encoder", classes, lambda seed: ours(seed, network, encoded))
    theirs = measure(f"{name}, BERTopic", classes, bertopic, PEER_SEEDS)
    report(f"{name}, from the same vectors", f"{theirs / own:.1f} times BERTopic's speed")
    measure(f"{name}, NMF", classes, nmf)
    measure(f"{name}, LDA", classes, lda, PEER_SEEDS)
    model = ws.run(topic_model(ws.run(document_space(corpus, (), network, encoded))))
    report(f"{name}, another number", f"{timed(ws.run, model.topics(count + 1))[1]:.2f} s")


def news(data):
    path = data / "labelled" / "zh-news-titles.tsv"
    compare("news", path, "label", "paraphrase-multilingual-MiniLM-L12-v2")


def banking(data):
    compare("banking", data / "labelled" / "en-banking.csv", "category", "all-MiniLM-L6-v2")


def large(data):
    """The documents are sentences of Wikipedia."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "sentences.txt"
        with lzma.open(data / "corpora" / "en-wiki.txt.xz", "rt", encoding="utf-8") as file:
            sentences = (part for line in file for part in line.strip().split(". "))
            short = (f"{sentence}.\n\n" for sentence in sentences if 40 < len(sentence) < 200)
            path.write_text("".join(islice(short, MANY)), "utf-8")
        (result, megabytes), seconds = timed(wordscope, "topics", path)
        sizes = [topic["size"] for topic in result["topics"]]
        text = (
            f"{seconds:.1f} s in all, {result['seconds']:.1f} s after reading, {megabytes:.0f} MB"
        )
        report(f"{len(result['documents']):,} documents", text)
        report("their topics", f"{len(sizes)}, the largest with {sizes[0] / sum(sizes):.0%}")
        space = ws.run(document_space(ws.run(ws.read_corpus(path))))
        times = [timed(ws.run, similar_to_text(space, query, 50))[1] for query in QUERIES]
        report("a search by a sentence", f"{1000 * max(times):.0f} ms at most")
        times = [timed(similar_to_document, space, at, 50)[1] for at in space.numbers[:3]]
        report("a search by a document", f"{1000 * max(times):.0f} ms at most")


if __name__ == "__main__":
    chosen_parts(__doc__, news, banking, large)
