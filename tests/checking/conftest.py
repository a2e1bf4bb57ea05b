import linecache

import numpy as np
import pandas as pd
import pytest

import cflesson as cf


@pytest.fixture
def check():
    """Run a cell in a new notebook, and give what `cf.check(name)` makes of it."""

    def check(name, cell):
        notebook = {"np": np, "pd": pd, "cf": cf, "name": name}
        linecache.cache["<cell>"] = (len(cell), None, cell.splitlines(keepends=True), "<cell>")
        exec(compile(cell, "<cell>", "exec"), notebook)
        return eval("cf.check(name)", notebook)

    return check
