import pytest

from tests.benchmarks.random_use import failure_of

pytestmark = pytest.mark.slow


def test_a_short_spell_of_random_use():
    failure = failure_of(seed=0, steps=80)
    assert failure is None, failure


def test_vectors_are_not_taken_for_a_user_dictionary(loaded, tmp_path):
    field = loaded.corpus.form.fields["dictionary"]
    for line, expected in (("cat" + " 0.5" * 50, ()), ("new york", ("new york",))):
        (tmp_path / "list.txt").write_text(line)
        field._add_file(str(tmp_path / "list.txt"))
        assert field.value() == expected
        assert ("not a list of words" in loaded.corpus.option_problem.text()) == (not expected)
