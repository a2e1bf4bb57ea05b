import ast

import pytest

from cflesson.checking.runner.stubs import defines_stub, is_stub


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('def f(x):\n    """Twice x."""\n    ...', True),
        ("def f(x, key=lambda: 1): pass", True),
        ("def f(x): return ...", True),
        ("f = {'a': ..., 'b': ...}", True),
        ("f = ...", True),
        ("def f(x, key=lambda: None): return 0", False),
        ("def f(x): return x", False),
        ("f = {'a': ..., 'b': 1 / 2}", False),
        ("f = {}", False),
    ],
)
def test_a_statement_and_its_value_agree(source, expected):
    exec(source, names := {})
    assert defines_stub(ast.parse(source).body[0]) == is_stub(names["f"]) == expected
