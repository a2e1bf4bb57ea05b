import linecache

import numpy as np
import pandas as pd
import pytest

from cflesson.checking.judge.judge import judge
from cflesson.checking.runner.call import ask_in_process
from cflesson.course.catalogue import installed_course

COURSE = installed_course()


@pytest.fixture(scope="session")
def verdict_on():
    """Run `source` as a notebook's cell, and judge its answer to `exercise`."""

    def verdict_on(exercise, source, seed=1):
        notebook = {"np": np, "pd": pd}
        linecache.cache["<cell>"] = (len(source), None, source.splitlines(keepends=True), "<cell>")
        exec(compile(source, "<cell>", "exec"), notebook)
        return judge(
            exercise, ask_in_process(notebook), seed=seed, edition=COURSE.edition, reveal=False
        )

    return verdict_on
