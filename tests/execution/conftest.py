import pickle
from contextlib import ExitStack

import pytest

from cflesson.checking.protocol import Request
from cflesson.execution.backends.process import unconfined
from cflesson.execution.notebook_file import Notebook
from cflesson.execution.script import Script
from cflesson.execution.session import NotebookSession


@pytest.fixture
def run_cells():
    """Gives a way to call an answer (`double`, `halve` or `sums`) at its last checkpoint."""
    with ExitStack() as stack:

        def run_cells(*cells, launch=unconfined, seconds=None, **handed_in):
            notebook = Notebook("work.ipynb", dict(enumerate(cells, 1)), **handed_in)
            script = Script(notebook, dict.fromkeys(["double", "halve", "sums"]))
            session = stack.enter_context(NotebookSession(script, launch, seconds))

            def ask(name, *arguments):
                request = Request(name, tuple(pickle.dumps((one,)) for one in arguments))
                points = session.checkpoints({name})
                return [session.explain(session.ask(request), name) for _ in points][-1]

            return ask

        yield run_cells
