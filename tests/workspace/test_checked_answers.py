import pytest

from cflesson.workspace.checked_answers import code_behind


@pytest.mark.parametrize(
    ("history", "result"),
    [
        (["def f(): return 1", "def f(): return 2"], 2),
        (["def f(): return 1", "def f(): return (2"], 1),
        (["def g(): return 1", "def f(): return g()", "def g(): return 3"], 3),
        (["import math as m\nsecret = 1", "def f(): return m.floor(4.5)", "m.ceil(secret)"], 4),
        (["n = 1", "n += 1", "n = n * 3", "def f(): return n"], 6),
        (["n = 1", "m = n + 1", "n = 7", "def f(): return m"], 2),
        (["d = {}", "d['a'] = 2", "d.update(b=3)", "def f(): return sum(d.values())"], 5),
        (["from math import *", "%precision 3", "def f(): return floor(1.5)"], 1),
        (["def g(): return 8", "f = g", "secret = f()"], 8),
    ],
)
def test_the_code_behind_an_answer_makes_it_again_with_nothing_else(history, result):
    namespace = {}
    exec("\n".join(code_behind("f", history)), namespace)
    assert namespace["f"]() == result
    assert "secret" not in namespace
