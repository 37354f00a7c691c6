"""Open a file with little memory to spare, and print the outcome as JSON. It is run as a child."""

import json
import resource
import sys
from pathlib import Path

import psutil

from explorer.model import WordscopeError, load_embedding, read_corpus, run
from explorer.model.lessons.files import read_lesson
from explorer.model.project.copies import unpack_archive
from explorer.model.text.word_lists import read_list

ROOM = 500 << 20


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


if __name__ == "__main__":
    cap = psutil.Process().memory_info().vms + ROOM
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    try:
        print(json.dumps(outcome(Path(sys.argv[1]))))
    except WordscopeError as error:
        print(json.dumps({"refusal": str(error)}))
