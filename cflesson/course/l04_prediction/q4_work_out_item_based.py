"""Question: the item-based formula, a line at a time."""

from cflesson.checking.questions import NumberQuestion
from cflesson.course.l04_prediction import e7_item_based_by_hand

question = NumberQuestion(
    id="work_out_item_based",
    title="Work out an item-based prediction",
    generate=e7_item_based_by_hand.generate,
    why=(
        "Only the films that you rated and whose similarity is positive take part, "
        "in the numerator "
        "and in the denominator. The ratings are all your own, so no means are needed."
    ),
)
