"""Lesson 05: cold start."""

from cflesson.course.catalogue import Lesson

lesson = Lesson(
    package=__name__,
    title="Cold start",
    setup="""\
matrix = cf.rating_matrix(cf.datasets.fitting_room())
matrix""",
    puzzle=(
        "A shop may ask a newcomer to rate one film. One candidate is a film that nearly everyone "
        "has seen and nearly everyone gives 5. Another is seen by few, whose opinions vary a lot. "
        "What is wrong with each, and what would a better question look like?"
    ),
    puzzle_answer=(
        "The first will be answered, but the answer could have been guessed, so it does little "
        "to tell one kind of newcomer from another. The second would tell us a lot, but will "
        'mostly get "not seen", and links the newcomer to few people even when it does not. A '
        "good question is about a film that many have seen, and on which opinions vary."
    ),
)
