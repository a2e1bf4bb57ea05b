"""Which of the drawn cases are kept, and what each says about itself."""

from itertools import combinations

import numpy as np

from cflesson.checking.exercise import Case, seeded
from cflesson.course.edge_cases import LazyCase, Sampler, as_matrix, sample_cases, scale_edges

PHRASES = ["a is true", "b is true", "c is true", "d is true"]


def draw(sampler):
    flags = [sampler.chance(0.35) for _ in PHRASES]
    if flags[0] and flags[1]:
        return None
    return LazyCase(flags, edges=dict(zip(PHRASES, flags, strict=True)))


def test_each_edge_case_comes_alone_and_with_each_other_that_is_allowed():
    held = [case.edges for case in sample_cases(seeded("flags", 0), draw)]
    assert held.count(()) == 2
    assert {edges[0] for edges in held if len(edges) == 1} == set(PHRASES)
    pairs = {pair for edges in held for pair in combinations(edges, 2)}
    assert pairs == set(combinations(PHRASES, 2)) - {("a is true", "b is true")}
    assert len(held) == 2 + 4 + 2


def test_a_case_names_the_edge_cases_that_it_holds():
    for case in sample_cases(seeded("flags", 1), draw):
        assert list(case.edges) == np.compress(case.args[0], PHRASES).tolist()
    assert Case(1, when=PHRASES[:2]).when == "a is true, and b is true"
    assert (Case(1, when="a is true").edges, Case(1).edges) == (("a is true",), ())


def test_whole_stars_are_ordinary():
    assert not any(scale_edges([1, 3, 5]).values())
    assert all(scale_edges([0, -1, 5.5]).values())


def test_a_seed_fixes_the_draws():
    first, again, other = (as_matrix(Sampler(seeded("grid", seed)).grid())() for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)
