"""GloVe's speed, quality and memory, beside Stanford's programs on the same tokens."""

import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from tests.benchmarks.measuring import (
    THREADS,
    parser_with_data,
    quality,
    report,
    wordscope,
    write_tokens,
)

SETTINGS = f"--dim 100 --window 10 --weighting harmonic --x-max 10 --epochs 15 --threads {THREADS}"


def stanford(binaries, folder):
    """The seconds of each program. They leave their vectors in vectors.txt."""

    def timed(program, options, source=None, target="log"):
        with ExitStack() as files:
            started = time.perf_counter()
            subprocess.run(
                [binaries.resolve() / program, "-verbose", "0", *options.split()],
                stdin=source and files.enter_context((folder / source).open("rb")),
                stdout=files.enter_context((folder / target).open("wb")),
                stderr=subprocess.DEVNULL,
                cwd=folder,
                check=True,
            )
            return time.perf_counter() - started

    timed("vocab_count", "-min-count 5", "tokens", "vocab")
    training = f"-input-file mixed -vector-size 100 -x-max 10 -iter 15 -threads {THREADS}"
    return {
        "cooccur": timed("cooccur", "-memory 4 -vocab-file vocab -window-size 10", "tokens", "x"),
        "shuffle": timed("shuffle", "-memory 4", "x", "mixed"),
        "glove": timed("glove", f"-vocab-file vocab -save-file vectors -binary 0 {training}"),
    }


def main():
    parser = parser_with_data(__doc__)
    parser.add_argument("binaries", type=Path, help="the folder with Stanford's four programs")
    arguments = parser.parse_args()
    corpus = arguments.data / "corpora" / "en-wiki.txt.xz"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def train(title, *options):
            vectors = folder / "ours.bin"
            result, memory = wordscope(
                "train", "glove", corpus, "-o", vectors, *SETTINGS.split(), *options
            )
            report(
                title,
                f"{result['seconds']:.1f} s, {memory:.0f} MB, {quality(vectors, arguments.data)}",
            )
            return result["seconds"]

        write_tokens(corpus, folder / "tokens")
        ours = [train("default back end", "--seed", 1)]
        theirs = stanford(arguments.binaries, folder)
        times = ", ".join(f"{program} {seconds:.0f} s" for program, seconds in theirs.items())
        report("Stanford", f"{times}, {quality(folder / 'vectors.txt', arguments.data)}")
        ours.append(train("default back end", "--seed", 2))
        report("against our slower run", f"{sum(theirs.values()) / max(ours):.1f} times")


if __name__ == "__main__":
    main()
