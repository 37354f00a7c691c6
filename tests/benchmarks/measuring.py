"""What the benchmarks share. They are run by hand, on an idle machine."""

import json
import lzma
import os
import shutil
import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path

THREADS = 2
MAIN = Path(__file__).parents[2] / "main.py"
# Each is read when its library loads. The peers' BLAS is limited along with our kernels.
_ONLY_AVX2 = {
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "+avx2,+fma,+bmi,+bmi2,+prfchw",
    "OPENBLAS_CORETYPE": "Haswell",
}


def parser_with_data(description, needs_data=True):
    parser = ArgumentParser(description=description)
    parser.add_argument(
        "data",
        type=Path,
        nargs=None if needs_data else "?",
        help="the folder with corpora/ and eval/ in it",
    )
    return parser


def chosen_parts(description, *parts, needs_data=True):
    """Run those named after the folder, or else all."""
    named = {each.__name__: each for each in parts}
    parser = parser_with_data(description, needs_data)
    parser.add_argument("parts", nargs="*", help=", ".join(named))
    parser.add_argument("--avx2", action="store_true", help="as on a processor without AVX-512")
    arguments = parser.parse_args()
    if arguments.avx2 and not _ONLY_AVX2.items() <= os.environ.items():
        sys.exit(subprocess.call([sys.executable, *sys.orig_argv[1:]], env=os.environ | _ONLY_AVX2))
    data = arguments.data if needs_data or (arguments.data and arguments.data.is_dir()) else None
    for name in arguments.parts or named:
        named[name](data)


def write_tenfold(corpus, path):
    with path.open("wb") as file:
        for _ in range(10):
            with lzma.open(corpus) as original:
                shutil.copyfileobj(original, file)


def wordscope(*arguments):
    """Run a command in its own process. Returns its JSON result and its peak memory in MB."""
    command = [sys.executable, MAIN, *map(str, arguments), "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _pid, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return json.loads(output), usage.ru_maxrss / 1024


def write_tokens(corpus, path):
    """So that a peer learns from exactly the same tokens and documents."""
    with path.open("wb") as file:
        subprocess.run([sys.executable, MAIN, "tokenize", corpus], stdout=file, check=True)


def quality(vectors, data):
    analogies, pairs = (
        wordscope("evaluate", vectors, data / "eval" / name)[0]
        for name in ("questions-words.txt", "wordsim353.tsv")
    )
    return (
        f"analogies {analogies['score']:.1%} ({analogies['covered']} of {analogies['total']}), "
        f"WordSim-353 {pairs['score']:.3f} ({pairs['covered']} of {pairs['total']})"
    )


def thread_counts():
    """1, 2, 4 and so on, and then all the cores."""
    cores = len(os.sched_getaffinity(0))
    return sorted({cores, *(2**power for power in range(cores.bit_length()))})


def report(name, text):
    print(f"{name:<34}{text}", flush=True)
