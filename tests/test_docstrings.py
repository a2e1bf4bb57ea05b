"""Every public name has a numpydoc docstring that fits its signature, and an example that runs."""

import doctest
import inspect
import re

import numpy as np
import pandas as pd
import pytest

import cflesson as cf
from cflesson import recsys


def public(module, prefix):
    for name in module.__all__:
        value = getattr(module, name)
        if inspect.ismodule(value):
            yield from public(value, f"{prefix}{name}.")
        elif callable(value):
            yield value, prefix + name
        if inspect.isclass(value):
            for member, method in inspect.getmembers(value, inspect.isfunction):
                if not member.startswith("_"):
                    yield method, f"{prefix}{name}.{member}"


PUBLIC = dict([*public(recsys, "recsys."), *public(cf, "")])
every_name = pytest.mark.parametrize("value", PUBLIC, ids=PUBLIC.values())


def sections(value):
    summary, *rest = re.split(r"^(\w[\w ]*)\n-{3,}\n", inspect.getdoc(value) or "", flags=re.M)
    return {"Summary": summary, **dict(zip(rest[::2], rest[1::2], strict=True))}


@every_name
def test_the_docstring_gives_each_parameter_and_the_result(value):
    found, signature = sections(value), inspect.signature(value)
    headings = re.findall(r"^(\S[^:\n]*?)(?: :.*)?\n    \S", found.get("Parameters", ""), re.M)
    documented = {name.strip(" *\\") for heading in headings for name in heading.split(",")}
    assert found["Summary"].strip()
    assert documented == signature.parameters.keys() - {"self"}
    if not inspect.isclass(value) and signature.return_annotation not in (None, "None"):
        assert found.get("Returns", "").strip()


@every_name
def test_the_example_runs(value, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CFLESSON_PROGRESS", str(tmp_path))
    names = {"cf": cf, "np": np, "pd": pd}
    text = sections(value).get("Examples", "")
    example = doctest.DocTestParser().get_doctest(text, names, PUBLIC[value], None, 0)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    failed, attempted = doctest.DocTestRunner(optionflags=flags).run(example)
    assert attempted
    assert not failed
