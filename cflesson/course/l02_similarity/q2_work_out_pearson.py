"""Question: Pearson's correlation, a step at a time."""

from cflesson.checking.questions import NumberQuestion
from cflesson.course.l02_similarity import e7_pearson_by_hand

question = NumberQuestion(
    id="work_out_pearson",
    title="Work out a correlation",
    generate=e7_pearson_by_hand.generate,
    why=(
        "Cut down to the shared films, centre each person on their mean over those, and take the "
        "cosine of what is left."
    ),
)
