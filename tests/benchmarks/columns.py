"""What a label costs the window among 100,000 documents, and how long their table takes."""

import csv
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from explorer.model import read_corpus, run
from explorer.model.base.spreadsheet import table_text
from explorer.model.project.project import Project
from explorer.model.text.columns import offers
from explorer.model.text.table_export import document_table
from tests.benchmarks.lookups import timed
from tests.benchmarks.measuring import parser_with_data, report

DOCUMENTS = 100_000


def main():
    data = parser_with_data(__doc__).parse_args().data
    with (data / "labelled" / "en-banking.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "rows.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *islice(cycle(rows), DOCUMENTS)])
        corpus = run(read_corpus(Path(folder, "rows.csv")))
        project = Project.open(Path(folder, "project"))
        entry = run(project.add(corpus, "rows"))
        offers(corpus)
        cells = corpus.column(corpus.columns[0])
        setting, saving = [], []
        for at in range(20):
            cells[at] = "another"
            started = time.perf_counter()
            corpus = corpus.with_column("code", cells)
            offers(corpus)
            setting.append(time.perf_counter() - started)
            project.columns.now[entry.id] = corpus.added
            saving.append(timed(run, project.save_columns())[1])
        report("setting a column, on the GUI thread", f"{median(setting) * 1000:.1f} ms")
        report("saving it, on a worker", f"{median(saving) * 1000:.1f} ms")
        report("its file", f"{project.path(entry.id, 'columns').stat().st_size / 1e6:.1f} MB")
        _text, seconds = timed(lambda: table_text(document_table(corpus).rows(), ","))
        report("exporting the table", f"{seconds:.1f} s")
        project.close()


if __name__ == "__main__":
    main()
