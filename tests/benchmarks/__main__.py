"""Every figure of the manual that needs no GPU, on one machine. It needs a display.

Each part writes a file of its own into OUT. One that is there already is not measured again.
"""

import subprocess
import sys
import time
from pathlib import Path

from explorer.desktop.system import describe_system
from tests.benchmarks.measuring import parser_with_data, report

PARTS = {
    "skipgram": "gensim",
    "means": "cbow subwords chinese",
    "glove": "",
    "labelling": "",
    "backends": "small whole",
    "lookups": "",
    "columns": "",
    "keywords": "",
    "crosstab": "",
    "byte_pairs": "",
    "drift": "",
    "topics": "news banking large",
    "vectors": "large analogies demos",
    "maps": "million beside_opentsne",
    "networks": "recall polarity samples translation speed",
    "small_texts": "novel others cells",
    "memory": "",
    "published": "equality encoders tracing generation documents large",
    "cores": "scaling busy",
    "frames": "start first_start million space inspector",
    "window": "gigabyte stalls meanings large_model",
    "watching": "",
}


def main():
    parser = parser_with_data(__doc__)
    parser.add_argument("binaries", type=Path, help="the folder with Stanford's GloVe programs")
    parser.add_argument("out", type=Path)
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    system = given.out / "system.txt"
    described = "".join(f"{name}: {value}\n" for name, value in describe_system())
    if system.exists() and system.read_text("utf-8") != described:
        sys.exit(f"{given.out} has the figures of another machine, or of other versions.")
    system.write_text(described, "utf-8")
    for module, parts in PARTS.items():
        for part in parts.split() or [""]:
            path = given.out / f"{module} {part or 'all'}.txt"
            if not path.exists():
                extra = [given.binaries] if module == "glove" else part.split()
                command = [sys.executable, "-m", f"tests.benchmarks.{module}", given.data, *extra]
                started = time.perf_counter()
                done = subprocess.run(command, stdout=subprocess.PIPE)
                path.with_suffix(".failed" if done.returncode else ".txt").write_bytes(done.stdout)
                outcome = "failed" if done.returncode else "done"
                report(path.stem, f"{outcome} in {time.perf_counter() - started:.0f} s")


if __name__ == "__main__":
    main()
