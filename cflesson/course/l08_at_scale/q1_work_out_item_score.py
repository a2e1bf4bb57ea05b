"""Question: an item's score from a table of likes, a step at a time."""

from cflesson.checking.questions import NumberQuestion
from cflesson.course.l08_at_scale import e6_item_score_by_hand

question = NumberQuestion(
    id="work_out_item_score",
    title="Work out an item’s score",
    generate=e6_item_score_by_hand.generate,
    why="The visitor is in none of the counts, so both cosines could be ready before they came.",
)
