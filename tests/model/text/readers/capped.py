"""Open each file that stdin names with little memory to spare, and print the outcome as JSON.

It is run as a child, and forks for each file, so that the imports are done only once.
"""

import json
import multiprocessing
import resource
import signal
import sys
from pathlib import Path

import psutil

from explorer.model import WordscopeError, load_embedding, read_corpus, run
from explorer.model.lessons.files import read_lesson
from explorer.model.project.copies import unpack_archive
from explorer.model.text.word_lists import read_list

ROOM = 500 << 20
SECONDS = 120


def outcome(path):
    if path.suffix == ".toml":
        return {"steps": len(read_lesson(path).steps)}
    if path.suffix == ".wordscope":
        return run(unpack_archive(path, path.with_suffix("")))
    if path.name.startswith("vectors"):
        return {"words": run(load_embedding(path)).vectors.words[:9]}
    if path.name.startswith("list"):
        return {"words": read_list(path)[:9]}
    corpus = run(read_corpus(path))
    words = corpus.vocabulary.words[:9]
    return {"words": words, "documents": corpus.documents, "notes": " ".join(corpus.notes)}


def print_outcome(path):
    signal.alarm(SECONDS)
    cap = psutil.Process().memory_info().vms + ROOM
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    try:
        print(json.dumps(outcome(path)))
    except WordscopeError as error:
        print(json.dumps({"refusal": str(error)}))


if __name__ == "__main__":
    for line in sys.stdin:
        path = Path(json.loads(line))
        child = multiprocessing.get_context("fork").Process(target=print_outcome, args=[path])
        child.start()
        child.join()
        print(f"status {child.exitcode}", flush=True)
