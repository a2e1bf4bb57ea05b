"""Question: adding up the neighbours' votes."""

from cflesson.checking.questions import NumberQuestion
from cflesson.course.l07_your_recommender import e3_votes_by_hand

question = NumberQuestion(
    id="work_out_evidence",
    title="Add up the evidence",
    generate=e3_votes_by_hand.generate,
    why=(
        "Each like is worth its neighbour’s similarity, and nothing is divided. So a film needs "
        "several similar fans to score well."
    ),
)
