"""Question: the user-based formula, a line at a time."""

from cflesson.checking.questions import NumberQuestion
from cflesson.course.l04_prediction import e6_user_based_by_hand

question = NumberQuestion(
    id="work_out_prediction",
    title="Work out a prediction",
    generate=e6_user_based_by_hand.generate,
    why=(
        "The fraction is the neighbours’ average surprise, in stars. Signs count in the "
        "numerator, and "
        "only sizes in the denominator."
    ),
)
