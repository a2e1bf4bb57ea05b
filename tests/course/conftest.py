from functools import partial

import pytest

from cflesson.authoring import validate
from cflesson.course.catalogue import installed_course


@pytest.fixture(scope="session")
def verdict_on():
    return partial(validate.verdict_on, edition=installed_course().edition)
