"""map: a place and a region for every word."""

import time
from argparse import ArgumentParser, Namespace
from itertools import chain
from pathlib import Path

import numpy as np

from explorer.cli.arguments import check_output, settings_from, vectors_from
from explorer.cli.output import run_with_bar, show_result
from explorer.model.base.files import replacing
from explorer.model.base.language import _
from explorer.model.base.spreadsheet import table_text
from explorer.model.embedding.exchange.reading import VectorFileSettings
from explorer.model.embedding.pca import principal_plane
from explorer.model.embedding.vectors import Vectors
from explorer.model.maps.manifold import TITLES, lay_out
from explorer.model.maps.nearest import neighbours_kept
from explorer.model.maps.projection import MapSettings
from explorer.model.maps.regions import find_regions

_SAMPLE = 2000  # words, from which the share of neighbours is taken


def add_map_options(parser: ArgumentParser) -> None:
    parser.add_argument("--method", choices=[*TITLES, "pca"], default="tsne")
    parser.add_argument("--dims", type=int, choices=(2, 3), default=2)
    parser.add_argument("-o", "--output", type=Path, metavar="OUT.csv", required=True)


def write_map(arguments: Namespace) -> None:
    check_output(arguments.output, arguments.vectors, arguments.words)
    options = settings_from(arguments, VectorFileSettings).to_json()
    vectors = vectors_from(arguments.vectors, arguments.words, **options).vectors
    rows = np.arange(len(vectors))[: options.get("first")]  # a model of ours is opened whole
    if arguments.method == "tsne":
        _places(vectors, rows[:10], arguments)  # compiles, which is not timed
    started = time.perf_counter()
    positions = _places(vectors, rows, arguments)
    regions = run_with_bar(find_regions(vectors, rows, positions))
    seconds = time.perf_counter() - started
    largest = regions.scales[0]
    names = map(largest.names.__getitem__, regions.of_points(0).tolist())
    lines = zip(vectors.words, *positions.T.astype(np.float32), names, strict=False)
    titles = ("word", *"xyz"[: arguments.dims], "region")
    with replacing(arguments.output) as file:
        file.write(table_text(chain([titles], lines), ",").encode("utf-8-sig"))
    kept = run_with_bar(neighbours_kept(vectors, rows, positions, _SAMPLE))
    sizes = list(zip(largest.names, largest.sizes.tolist(), strict=True))
    show_result(
        arguments,
        {"seconds": seconds, "kept": kept, "regions": [{"name": n, "size": s} for n, s in sizes]},
        [(_("Region"), _("Words")), *((name, f"{size:,}") for name, size in sizes)],
        [(_("Neighbours kept"), "—" if kept is None else f"{kept:.1%}")],
    )


def _places(vectors: Vectors, rows: np.ndarray, arguments: Namespace) -> np.ndarray:
    if arguments.method in TITLES:
        settings = MapSettings(method=arguments.method)
        return run_with_bar(lay_out(vectors, rows, settings, arguments.dims))
    plane = principal_plane(vectors, rows, (1, 2, 3)[: arguments.dims])
    return plane.place_words(vectors, rows)
