"""Keep only, as a source is read. Documents are numbered whether they are kept or not."""

from collections.abc import Sequence

from explorer.model.text.corpus import CHAPTER, DOCUMENT, with_built_in
from explorer.model.text.readers.conditions import nothing_meets, parse_conditions
from explorer.model.text.sources import Part
from explorer.model.text.tokenizing.documents import Passage


class Sieve:
    def __init__(self, parts: Sequence[Part], where: str | None, unit: str, owner: str) -> None:
        self.documents = 0  # so far
        self.chapters = 0
        self.chapter = 0  # of the latest document, if it is one
        own = list(dict.fromkeys(name for part in parts for name in part.metadata)) if where else []
        conditions = parse_conditions(where, with_built_in(own, unit), owner)
        self._on_documents = [
            each for each in conditions if each.column in {CHAPTER, DOCUMENT}.difference(own)
        ]
        on_parts = [each for each in conditions if each not in self._on_documents]

        def cell(part: Part, column: str) -> str:
            return part.metadata.get(column, "") if column in own else part.file or part.name

        self.keeps_part = [all(e.holds(cell(p, e.column)) for e in on_parts) for p in parts]
        if where and not any(self.keeps_part):
            raise nothing_meets(where, owner)

    @property
    def divides_parts(self) -> bool:
        return bool(self._on_documents)

    def keeps(self, part: int, start: Passage) -> bool:
        """To be asked of every document, in order."""
        self.documents += 1
        self.chapters += start.is_chapter
        self.chapter = self.chapters * start.is_chapter
        if not self._on_documents:
            return self.keeps_part[part]
        cells = {DOCUMENT: str(self.documents - 1), CHAPTER: str(self.chapter or "")}
        return self.keeps_part[part] and all(e.holds(cells[e.column]) for e in self._on_documents)
