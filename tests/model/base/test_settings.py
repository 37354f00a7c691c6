import json

import pytest

from explorer.model import CorpusSettings, SkipGramSettings, WordscopeError
from explorer.model.base.progress import Progress, TimeLeft, clock_time


@pytest.mark.parametrize(
    "values",
    [{"dim": 0}, {"dim": 2.5}, {"rate": float("nan")}, {"window": float("inf")}, {"device": "tpu"}],
)
def test_values_out_of_range_are_refused(values):
    with pytest.raises(WordscopeError, match="must be"):
        SkipGramSettings(**values)


def test_settings_survive_json():
    settings = CorpusSettings(dictionary=["黛玉"], min_count=3, keep_case=True)
    assert CorpusSettings.from_json(json.loads(json.dumps(settings.to_json()))) == settings


def test_time_left_follows_the_current_stage():
    left = TimeLeft()
    assert left.estimate(Progress("reading", 0.0), 0) is None
    assert left.estimate(Progress("reading", 0.25), 10) == 30
    assert left.estimate(Progress("training", 0.1), 40) is None
    assert left.estimate(Progress("training", 0.2), 42) == pytest.approx(16)
    assert (clock_time(75), clock_time(3601)) == ("1:15", "1:00:01")
