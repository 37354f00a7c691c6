"""What the tabs of How they learn have in common."""

from explorer.model.analyses.learning.shared import MissingCountsError
from explorer.model.base.errors import WordscopeError
from explorer.model.project.entries import EMBEDDING
from explorer.ui.panel import AnalysisTab
from explorer.ui.state.analysis_view import A
from explorer.ui.widgets.forms.word_box import WordBox


class LearningTab(AnalysisTab[A]):
    """A tab about the word vectors in view. If their corpus is not in view, it only cautions."""

    def word_boxes(self, *names: str) -> list[WordBox]:
        """Return a box of each name, bound together to the setting `words`."""
        boxes = [WordBox(name, name, self.workspace.completions) for name in names]
        self.bind(words=boxes)
        self.forget_unknown(EMBEDDING, *boxes)
        return boxes

    def _on_error(self, error: WordscopeError | None) -> None:
        super()._on_error(error)
        if isinstance(error, MissingCountsError):
            self.notice.caution(error)
