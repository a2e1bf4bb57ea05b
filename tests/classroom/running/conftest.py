import pickle
from contextlib import ExitStack

import pytest

from cflesson.checking.asking import Request
from cflesson.classroom.running.launching import unconfined
from cflesson.classroom.running.notebook import Notebook
from cflesson.classroom.running.script import Script
from cflesson.classroom.running.sitting import Sitting


@pytest.fixture
def sit():
    """Sit a notebook whose answers are `double`, `halve` and `sums`; gives a way to ask of it."""
    with ExitStack() as stack:

        def sit(*cells, launch=unconfined, seconds=None):
            notebook = Notebook("work.ipynb", dict(enumerate(cells, 1)))
            script = Script(notebook, ["double", "halve", "sums"])
            sitting = stack.enter_context(Sitting(script, launch, seconds))
            return lambda name, *arguments: sitting.ask(
                Request(name, tuple(pickle.dumps((argument,)) for argument in arguments))
            )

        yield sit
