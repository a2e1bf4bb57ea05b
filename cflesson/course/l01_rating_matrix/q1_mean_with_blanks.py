"""Question: the mean of a row that has blanks in it."""

from cflesson.checking.by_hand import Problem, Step
from cflesson.checking.exercise import Random
from cflesson.checking.questions import NumberQuestion
from cflesson.course import tables
from cflesson.course.l01_rating_matrix import e2_user_means
from cflesson.display import arithmetic


def generate(random: Random) -> Problem:
    table = tables.matrix(random, 3, 5, 0.3)
    user, _ = tables.a_blank(random, table)
    step = Step(
        f"mean of {user}",
        e2_user_means.exercise,
        lambda user_means, _: user_means(table)[user],
        arithmetic.mean(table.T[user].dropna()),
        ["blanks as zeros", "sum for mean"],
    )
    return Problem(f"What is {user}’s mean rating?", table, [step])


question = NumberQuestion(
    id="mean_with_blanks",
    title="A mean with blanks",
    generate=generate,
    why="A blank is not an opinion, so it counts neither in the sum nor in the count.",
)
