from PySide6.QtGui import QFont

from explorer.ui.widgets.text.token_view import TokenView


def test_the_chips_are_laid_out_again_at_a_new_text_size(qtbot):
    changed = TokenView("changed")
    fresh = TokenView("fresh")
    documents = [[("word", True)] * 40]
    changed.show_documents(documents)
    before = changed.heightForWidth(300)
    for view in (changed, fresh):
        qtbot.addWidget(view)
        view.setFont(QFont(view.font().family(), 24))
    fresh.show_documents(documents)
    assert changed.heightForWidth(300) == fresh.heightForWidth(300) > before
