"""The command map, which gives every word a position and a region."""

import time
from argparse import ArgumentParser, Namespace
from collections import Counter
from itertools import chain
from pathlib import Path

import numpy as np

from explorer.cli.arguments import settings_from, vectors_from
from explorer.cli.output import run_with_bar, show_result
from explorer.model.base.files import replacing
from explorer.model.base.language import _
from explorer.model.base.spreadsheet import table_text
from explorer.model.embedding.exchange.reading import VectorFileSettings
from explorer.model.embedding.vectors import Vectors
from explorer.model.maps.atlas import METHODS, map_words
from explorer.model.maps.nearest import neighbours_kept

_SAMPLE = 2000  # words, from which the share of neighbours is taken


def add_map_options(parser: ArgumentParser) -> None:
    parser.add_argument("--method", choices=METHODS, default="tsne")
    parser.add_argument("--dims", type=int, choices=(2, 3), default=2)
    parser.add_argument("-o", "--output", type=Path, metavar="OUT.csv", required=True)


def write_map(arguments: Namespace) -> None:
    options = settings_from(arguments, VectorFileSettings).to_json()
    model = vectors_from(arguments.vectors, arguments.words, **options)
    vectors = _first(model.vectors, options.get("first"))  # a model of ours is opened whole
    if arguments.method == "tsne":  # a small run compiles the kernels, so that this is not timed
        run_with_bar(map_words(_first(vectors, 10), "tsne", arguments.dims))
    started = time.perf_counter()
    positions, regions = run_with_bar(map_words(vectors, arguments.method, arguments.dims))
    seconds = time.perf_counter() - started
    columns = [cells[: len(vectors)] for cells in model.columns.values()]
    lines = zip(vectors.words, *positions.T, regions, *columns, strict=True)
    titles = ("word", *"xyz"[: arguments.dims], "region", *model.columns)
    with replacing(arguments.output) as file:
        file.write(table_text(chain([titles], lines), ",").encode("utf-8-sig"))
    kept = run_with_bar(neighbours_kept(vectors, np.arange(len(vectors)), positions, _SAMPLE))
    sizes = Counter(regions).most_common()
    show_result(
        arguments,
        {
            "seconds": seconds,
            "kept": kept,
            "regions": [{"name": name, "size": size} for name, size in sizes],
        },
        [(_("Region"), _("Words")), *((name, f"{size:,}") for name, size in sizes)],
        [(_("Neighbours kept"), "—" if kept is None else f"{kept:.1%}")],
    )


def _first(vectors: Vectors, count: int | None) -> Vectors:
    return Vectors(vectors.words[:count], vectors.matrix[:count])
