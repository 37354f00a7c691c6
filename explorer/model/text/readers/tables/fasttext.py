"""fastText's training files: `__label__good The soup was warm`."""

import re

from explorer.model.base.language import _
from explorer.model.text.readers.reading import Reading
from explorer.model.text.readers.tables.table import SourceTable

_LABEL = re.compile(r"(?<!\S)__label__(\S+?)(?: ?,)?(?!\S)")


def read(reading: Reading) -> list[SourceTable]:
    lines = {at: line for at, line in enumerate(reading.text().split("\n"), 1) if line.strip()}
    labels = [sorted(set(_LABEL.findall(line))) for line in lines.values()]
    if several := sum(len(names) > 1 for names in labels):
        message = _(
            "Lines of {name} with several labels, which make one class together: {count:,}."
        )
        reading.note(message, count=several)
    columns = {
        "label": [" ".join(names) for names in labels],
        "text": [_LABEL.sub("", line).strip() for line in lines.values()],
    }
    return [SourceTable(columns, list(lines), has_header=True)]
