from tests.benchmarks.random_use import failure_of


def test_a_short_spell_of_random_use():
    failure = failure_of(seed=0, steps=150)
    assert failure is None, failure
