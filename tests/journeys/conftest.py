import pytest

from tests.journeys.person import Person
from tests.journeys.x_server import why_no_x_server, x_server


@pytest.fixture
def person(tmp_path):
    """Someone at a 1366×768 screen, on a computer where the program has never been started."""
    if reason := why_no_x_server():
        pytest.skip(reason)
    with x_server() as variables:
        person = Person(variables, tmp_path)
        try:
            yield person
        finally:
            person.leave()
