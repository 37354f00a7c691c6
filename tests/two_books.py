"""Two long files in different styles, in which one word has another use."""

import numpy as np

MOVED = "t0w5"  # of topic 0 in a.txt, and of topic 1 in b.txt


def write_books(folder, sentences=1500):
    """Ten topics of twelve words. Each book also has a name, and favours `the` or `of`."""
    folder.mkdir()
    random = np.random.default_rng(0)
    for file, name, the in (("a.txt", "anna", 0.9), ("b.txt", "boris", 0.2)):
        lines = []
        for topic in random.integers(10, size=sentences):
            words = [f"t{topic}w{n}" for n in random.integers(12, size=6)]
            if file == "b.txt":
                words = [{MOVED: "t0w6", "t1w9": MOVED}.get(word, word) for word in words]
            words += [name, *random.choice(["the", "of"], 2, p=[the, 1 - the])]
            lines.append(" ".join(random.permutation(words)) + ".")
        (folder / file).write_text("\n".join(lines), "utf-8")
    return folder
