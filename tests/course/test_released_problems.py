"""Saved answers and exercise notebooks name a problem by its number, so its numbers must last.

A failure here means that a generator, a table helper, or a mistake that a step lists under
`mistakes` or `also` has changed. List a new mistake under `rarer`, which plays no part in dealing.
"""

import zlib

import pytest

from cflesson.course.catalogue import installed_course

COURSE = installed_course()
# Checksums of the problems that the first release dealt under the numbers 0 to 11.
RELEASED = {
    "centring_by_hand": 2040862192,
    "cosine_by_hand": 2120402990,
    "pearson_by_hand": 1187487832,
    "shrinkage_by_hand": 4180210304,
    "user_based_by_hand": 3362159815,
    "item_based_by_hand": 517744080,
    "damping_by_hand": 847912181,
    "error_by_hand": 414183934,
    "votes_by_hand": 2702659464,
    "mean_with_blanks": 4089704651,
    "work_out_pearson": 72292232,
    "work_out_prediction": 2337609545,
    "carla_step_by_step": 3753657833,
    "work_out_item_based": 2996942179,
    "work_out_damped_mean": 1186635737,
    "work_out_rmse": 3561464587,
    "work_out_evidence": 3029234744,
}


def checksum(name):
    source = COURSE.exercises.get(name) or COURSE.question(name)
    numbers = [
        [*problem.table.replace("?", "nan").to_numpy(float).flat, *problem.answers.values()]
        for problem in map(source.problem, range(12))
    ]
    return zlib.crc32(" ".join(f"{each:z.6f}" for row in numbers for each in row).encode())


@pytest.mark.parametrize("name", RELEASED)
def test_a_number_deals_the_problem_that_it_always_did(name):
    assert checksum(name) == RELEASED[name]
